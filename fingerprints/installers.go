package fingerprints

import (
	_ "embed"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed data/installers.txt
var installersText string

// An installer's URL is cut in two where it has a version.
type installer struct {
	tool, before, after string
	versioned           bool
}

var installers = sync.OnceValue(func() []installer {
	var all []installer
	for _, row := range table.Parse(installersText).Rows("installers") {
		before, after, versioned := strings.Cut(strings.Replace(normalURL(row[0]), "/releases/latest/download/", "/releases/download/{version}/", 1), "{version}")
		all = append(all, installer{row[1], before, after, versioned})
	}
	return all
})

// Installer returns the tool whose own installer script lies at address. The
// match is exact: a query, a login, a port or plain HTTP makes it another URL.
// One of the user's own trusted addresses is named by its host.
func Installer(address string, trusted ...string) (tool string, ok bool) {
	address = normalURL(address)
	if slices.ContainsFunc(trusted, func(own string) bool { return normalURL(own) == address }) {
		return text.Host(address), true
	}
	// GitHub serves the newest release's files under this second address.
	address = strings.Replace(address, "/releases/latest/download/", "/releases/download/0/", 1)
	for _, known := range installers() {
		rest, hasBefore := strings.CutPrefix(address, known.before)
		version, hasAfter := strings.CutSuffix(rest, known.after)
		if hasBefore && hasAfter && (known.versioned && isVersion(version) || !known.versioned && version == "") {
			return known.tool, true
		}
	}
	return "", false
}

// AddsRepository reports whether the script at an address does no more than offer somebody's packages to the system's installer.
func AddsRepository(address string) bool {
	return !text.ContainsAny(address, "..", "?", "#", "%", `\`) && slices.ContainsFunc(hosts().repositoryScripts, func(pattern string) bool {
		matches, _ := path.Match(pattern, address)
		return matches
	})
}

// normalURL drops what cannot change which script is fetched. PowerShell's
// one-liners customarily leave the scheme out.
func normalURL(address string) string {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.RawQuery != "" {
		return address
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), ":443") + strings.TrimSuffix(u.Path, "/")
}

func isVersion(s string) bool {
	s = strings.TrimPrefix(s, "v")
	return s != "" && s[0] != '.' && strings.Trim(s, "0123456789.") == ""
}
