package target

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/walk"
)

// Stdin is the name of the target on standard input.
const Stdin = "-"

// Named is [FromPasted] for a user at this machine, whose own files come first.
func Named(typed string) string {
	if _, err := os.Lstat(typed); err == nil {
		return typed
	}
	return FromPasted(typed)
}

// FromPasted respells the address of a web page as the target that the page is
// about. Anything else comes back as it is. It asks neither the disk nor the network.
func FromPasted(pasted string) string {
	address := strings.Trim(strings.TrimSpace(pasted), "<>")
	hasScheme := strings.Contains(address, "://")
	if !hasScheme {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return pasted
	}
	u.Host = strings.ToLower(u.Host)
	host := strings.TrimPrefix(u.Host, "www.")
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	switch {
	case u.User != nil && !hasScheme, len(parts) < 2:
	case (host == "npmjs.com" || host == "npmjs.org") && parts[0] == "package":
		name, version, _ := strings.Cut(strings.Join(parts[1:], "/"), "/v/")
		return fact.Source(fact.NPM, name, version)
	case (host == "pypi.org" || host == "pypi.python.org") && slices.Contains([]string{"project", "p", "pypi", "simple"}, parts[0]):
		return fact.Source(fact.PyPI, parts[1], append(parts, "")[2])
	case host == "raw.githubusercontent.com" && len(parts) > 3:
		return forgePage(u, "github.com", slices.Insert(parts, 2, "blob"))
	case reach.IsForge(host):
		return forgePage(u, host, parts)
	}
	if hasScheme {
		return address
	}
	return pasted
}

// ErrNotRemote means that a name is neither a package nor an http or https address.
var ErrNotRemote = errors.New("the target must be npm:NAME or pypi:NAME, a package's page, or the https address of a repository")

// Remote is [FromPasted] for a server's client, who may name a package, or an address on one of the operator's hosts.
func Remote(pasted string, hosts []string) (string, error) {
	source := FromPasted(strings.TrimSpace(pasted))
	if _, isPackage, err := registry.ParseSpec(source); isPackage {
		return source, err
	}
	switch address, ok, err := gitrepo.Parse(source); {
	case err != nil:
		return "", err
	case !ok || !address.IsHTTP(): // ssh would use the operator's keys
		return "", ErrNotRemote
	case !(&reach.Limit{Allowed: hosts}).Allows(address.Location()):
		return "", fmt.Errorf("this server does not fetch from %q; its operator can allow that with --git-host", address.Location().Host)
	}
	return source, nil
}

// tabs are a repository's pages that show no files. That of a pull request is left to fail, since its files are others.
var tabs = []string{"issues", "pulls", "actions", "wiki", "releases", "tags", "branches", "discussions", "security"}

// forgePage drops what a browser adds to an address.
func forgePage(u *url.URL, host string, parts []string) string {
	fragment := u.Fragment
	if u.RawQuery != "" || fragment == "readme" {
		fragment = ""
	}
	switch page := parts[2:]; {
	case len(page) == 0 || walk.HasArchiveEnding(u.Path) || host == "gitlab.com": // which has groups within groups
	case len(page) > 2 && page[0] == "releases" && page[1] == "tag":
		parts, fragment = parts[:2], strings.Join(page[2:], "/")
	case slices.Contains(tabs, page[0]):
		parts, fragment = parts[:2], ""
	case len(page) > 2 && page[0] == "src" && host == "codeberg.org": // src/branch/REF
		parts = slices.Replace(parts, 2, 4, "tree")
	case page[0] == "src":
		parts[2] = "tree"
	}
	clean := url.URL{Scheme: "https", User: u.User, Host: host, Path: "/" + strings.Join(parts, "/")}
	return strings.TrimSuffix(clean.String()+"#"+fragment, "#")
}
