package fingerprints

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed data/established.txt
var establishedText string

// A Party is who is at the other end of an address.
type Party uint8

// The parties.
const (
	Local       Party = iota // this machine or its network, or an address that the user sets
	Placeholder              // a name that is reserved for examples
	Established              // a widely known vendor or project
	Rentable                 // a name that anyone can have today
	Unknown
)

// forges hold the code of many owners, each under the first part of the path.
var forges = []string{"github.com", "raw.githubusercontent.com", "codeload.github.com"}

// PartyAt says who is at an address.
func PartyAt(address string) Party {
	host := text.Host(address)
	_, isDropSite := DropSite(address)
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	switch {
	case host == "" || text.IsLocal(host):
		return Local
	case !text.IsLive(host):
		return Placeholder
	case text.InDomain(host, forges...) && strings.Count(host, ".") < 3 && !strings.HasPrefix(host, "gist.") && !strings.HasPrefix(host, "api.") && !strings.HasPrefix(host, "docs."):
		_, repository, _ := strings.Cut(strings.ToLower(address), host+"/")
		if owner, _, _ := strings.Cut(repository, "/"); (owner == "" || established().owners[owner]) && !strings.Contains(repository, "..") {
			return Established
		}
		return Unknown
	case isDropSite || IsRentable(host) || host == "gist.github.com":
		return Rentable
	case established().domains[domain] || IsVendorHost(host):
		return Established
	}
	return Unknown
}

// strangersFile matches an address with a query, which may redirect, or a place at which a site gives back what
// its users have sent. A forge serves any fork's commit or pull request under the first owner's name.
var strangersFile = text.Lazy(`(?i)[?@%\\]|/(?:[0-9a-f]{7,}|pull|files|uploads?|attachments?|assets|raw-attachment|u|users?|~\w+)/|://(?:api|forums?|community|discuss|bugs|issues)\.`)

// IsPublishedByEstablished reports whether only an established party can have put a file at an address.
func IsPublishedByEstablished(address string) bool {
	host := text.Host(address)
	return strings.HasPrefix(address, "https://") && PartyAt(address) == Established && !strangersFile().MatchString(address) &&
		(slices.Contains(forges, host) || !text.InDomain(host, hosts().publishing...))
}

// OwnName returns the part of a host that its owner chose: "acme" of api.acme.co.uk, and of
// acme.vercel.app. Under a name that is reserved for examples, that is all of it.
func OwnName(host string) string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || !text.IsLive(host) {
		return host
	}
	name, _, _ := strings.Cut(domain, ".")
	if text.InDomain(domain, hosts().rentable...) {
		name, _, _ = strings.Cut(host, ".")
	}
	return name
}

// PosesAs returns the vendor whose name a host bears, if anyone could have rented that host.
func PosesAs(host string) (Vendor, bool) {
	words := strings.Split(OwnName(host), "-")
	for _, v := range hosts().vendors {
		if slices.Contains(words, strings.ToLower(v.Name)) && IsRentable(host) && !text.InDomain(host, v.domains...) {
			return v, true
		}
	}
	return Vendor{}, false
}

// renowned holds the established parties' domains and their accounts on a forge.
type renowned struct{ domains, owners table.Set }

var established = sync.OnceValue(func() renowned {
	t := table.Parse(establishedText)
	return renowned{t.Set("domains"), t.Set("github")}
})
