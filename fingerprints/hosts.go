package fingerprints

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed data/hosts.txt
var hostsText string

// A Vendor issues keys, and has hosts that they are meant for.
type Vendor struct {
	Name              string
	prefixes, domains []string
}

// Owns reports whether host is the vendor's, and no stranger's under its name.
// A customer's name that the code leaves open is the user's own.
func (v Vendor) Owns(host string) bool {
	return text.InDomain(host, v.domains...) && (strings.HasPrefix(host, "*.") || !IsRentable(host))
}

// Authenticates reports whether a key that signs in to host is seen by the vendor alone.
func (v Vendor) Authenticates(host string) bool {
	return v.Owns(host) || text.InDomain(host, v.domains...) && hosts().storage.match(host)
}

// IsRentable reports whether anyone could have the host today, whoever's name it lies under.
func IsRentable(host string) bool {
	h := hosts()
	switch {
	case text.IsIP(host):
		return !text.IsLocal(host)
	case h.storage.match(host):
		return true
	case h.services.match(host):
		return false
	}
	// A name in no list at all comes back as its last label.
	suffix, isICANN := publicsuffix.PublicSuffix(host)
	return !isICANN && strings.Contains(suffix, ".") && suffix != host || text.InDomain(host, h.rentable...)
}

// hostPatterns are written with a slash for each dot, so that a star stays within a label.
type hostPatterns []string

func newHostPatterns(written []string) hostPatterns {
	return strings.Fields(strings.ReplaceAll(strings.Join(written, " "), ".", "/"))
}

func (patterns hostPatterns) match(host string) bool {
	labels := strings.ReplaceAll(host, ".", "/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.HasSuffix(labels, pattern[strings.LastIndexAny(pattern, "*?]")+1:]) {
			return false
		}
		matched, _ := path.Match(pattern, labels)
		return matched
	})
}

// A dropSite is a domain or, if it has a path, only that part of one.
type dropSite struct{ kind, domain, path string }

type hostTables struct {
	vendors                                     []Vendor
	dropSites                                   []dropSite
	rentable, publishing, placeholders, modules []string
	services, storage                           hostPatterns
	metadata, generic, textbook, plainTokens    table.Set
	kept, echoes, repositoryScripts             []string
}

var hosts = sync.OnceValue(func() *hostTables {
	t := table.Parse(hostsText)
	h := &hostTables{
		rentable: t.Words("rentable"), metadata: t.Set("metadata"), generic: t.Set("generic"), kept: t.Words("kept"), echoes: t.Words("echoes"),
		modules: t.Words("module-hosts"), textbook: t.Set("textbook"), plainTokens: t.Set("plain-tokens"), publishing: t.Words("publishing"), placeholders: t.Words("placeholders"),
		services: newHostPatterns(t.Words("services")), storage: newHostPatterns(t.Words("storage")), repositoryScripts: t.Words("repository-scripts"),
	}
	for _, row := range t.Rows("drop-sites") {
		kind := strings.ReplaceAll(row[0], "-", " ")
		for _, site := range row[1:] {
			domain, _, _ := strings.Cut(site, "/")
			h.dropSites = append(h.dropSites, dropSite{kind, domain, site[len(domain):]})
		}
	}
	for _, row := range t.Rows("vendors") {
		firstDomain := slices.IndexFunc(row, func(word string) bool { return strings.Contains(word, ".") })
		h.vendors = append(h.vendors, Vendor{strings.ReplaceAll(row[0], "-", " "), row[1:firstDomain], row[firstDomain:]})
	}
	return h
})

// VendorOfKey returns the vendor whose secret the variable holds.
func VendorOfKey(variable string) (Vendor, bool) {
	if IsSecretName(variable) {
		for _, v := range hosts().vendors {
			if slices.ContainsFunc(v.prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) {
				return v, true
			}
		}
	}
	return Vendor{}, false
}

// ProductsAt returns the names that the keys of a host's vendor begin with, such as "GEMINI".
func ProductsAt(host string) (names []string) {
	for _, v := range hosts().vendors {
		if v.Owns(host) {
			for _, prefix := range v.prefixes {
				names = append(names, strings.TrimSuffix(prefix, "_"))
			}
		}
	}
	return names
}

// VendorOfStore returns the vendor whose credential store lies at path.
func VendorOfStore(path string) (Vendor, bool) {
	store, _ := Credentials.Names(path)
	for _, v := range hosts().vendors {
		if strings.HasPrefix(store, v.Name) {
			return v, true
		}
	}
	return Vendor{}, false
}

// IsVendorHost reports whether host is any known vendor's.
func IsVendorHost(host string) bool {
	return slices.ContainsFunc(hosts().vendors, func(v Vendor) bool { return v.Owns(host) })
}

// IsSecretName reports whether a variable's name says that it holds a secret.
func IsSecretName(name string) bool {
	name = strings.ToUpper(name)
	return text.ContainsAny(name, "KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL", "MNEMONIC", "SEED_PHRASE", "PASSPHRASE") &&
		!text.ContainsAny(name, "PUBLIC", "TOKENS", "_URL", "_URI", "_PATH", "_FILE") || strings.HasSuffix(name, "_PAT")
}

// IsKeptSecret reports whether a variable's name says that it holds a secret
// that signs or unlocks, and is no web service's to see.
func IsKeptSecret(name string) bool { return text.ContainsAny(strings.ToUpper(name), hosts().kept...) }

// NamesHost reports whether a variable's or a folder's name is that of the
// service at host, or names no service at all.
func NamesHost(name, host string) bool {
	const shortest = 3
	isMark := func(r rune) bool { return !unicode.IsLetter(r) }
	host = strings.Join(strings.FieldsFunc(strings.ToLower(host), isMark), "")
	words := slices.DeleteFunc(strings.FieldsFunc(strings.ToLower(name), isMark), func(word string) bool { return hosts().generic[word] })
	return len(words) == 0 && !IsKeptSecret(name) || slices.ContainsFunc(words, func(word string) bool {
		return len(word) >= shortest && strings.Contains(host, word) || len(word) < shortest && len(words) == 1 && !IsKeptSecret(name)
	})
}

// The kinds of drop site that rules tell apart.
const (
	PasteSite = "a paste site"
	ChatBot   = "a chat bot"
	Tunnel    = "a tunnel"
	RawIP     = "a raw IP address"
)

// DropSite says what kind of anonymous collection point address is, if it is one.
func DropSite(address string) (string, bool) {
	host := text.Host(address)
	if host == "" {
		return "", false
	}
	if text.IsIP(host) {
		return RawIP, !text.IsLocal(host) && !IsMetadataService(host)
	}
	for _, site := range hosts().dropSites {
		if text.InDomain(host, site.domain) && (site.path == "" || strings.Contains(address, site.domain+site.path)) {
			return site.kind, true
		}
	}
	return "", false
}

// IsSampleTunnel reports whether an address stands for a tunnel that the reader is to open.
func IsSampleTunnel(address string) bool {
	kind, _ := DropSite(address)
	name, _, _ := strings.Cut(text.Host(address), ".")
	return kind == Tunnel && (name == "*" || slices.ContainsFunc(hosts().placeholders, func(word string) bool { return strings.HasPrefix(name, word) }))
}

// IsModuleHost reports whether host serves a registry's packages for code to import.
func IsModuleHost(host string) bool { return text.InDomain(host, hosts().modules...) }

// IsSampleCatcher reports whether an address is a request catcher's, with a word where the token that it issues would be.
func IsSampleCatcher(address string) bool {
	_, name, _ := strings.Cut(address, "://webhook.site/")
	word, _, _ := strings.Cut(name, "-")
	return text.Host(address) == "webhook.site" && !strings.ContainsAny(name, "0123456789?{<$") && (word == "test" || slices.Contains(hosts().placeholders, word))
}

// IsTextbookHost reports whether host is one that teaching texts use in their examples.
func IsTextbookHost(host string) bool { return hosts().textbook[host] }

// IsMetadataService reports whether host hands a cloud machine its credentials.
func IsMetadataService(host string) bool { return hosts().metadata[host] }

// EchoesAddress reports whether host tells its callers their own address.
func EchoesAddress(host string) bool { return text.InDomain(host, hosts().echoes...) }

// HostLiterals lists the drop sites and metadata services, for the prefilter.
func HostLiterals() []string {
	var literals []string
	for _, site := range hosts().dropSites {
		literal := site.domain + site.path
		if !strings.Contains(literal, ".") {
			literal = "." + literal + "/" // a whole top-level domain
		}
		literals = append(literals, literal+"*")
	}
	for host := range hosts().metadata {
		literals = append(literals, host)
	}
	return literals
}
