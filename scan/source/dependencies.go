package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// A dependency is read only if it holds a keyword, or has what a stealer needs.

var namedVariable = text.Lazy(`process\.env(?:\.|\[["'])(\w+)`)

// mayTakeKey reports whether a module holds an address and reads a known vendor's key. That is
// all that a stealer needs, and few of a target's dependencies have both.
func mayTakeKey(m *module) bool {
	if m.isBundle() || !strings.Contains(m.Text, "://") {
		return false
	}
	for _, match := range namedVariable().FindAllStringSubmatch(m.Text, -1) {
		if _, isKnown := fingerprints.VendorOfKey(match[1]); isKnown {
			return true
		}
	}
	return false
}

// maySweepHome reports whether a module lists folders and names the user's home, which few of a target's dependencies do.
func maySweepHome(m *module) bool {
	return len(m.Text) < syntax.LargeFrom && text.ContainsAny(m.Text, "homedir", "env.HOME", "USERPROFILE") && text.ContainsAny(m.Text, "readdir", "opendir", "glob(", "globSync(")
}

// sweepersAmong returns the dependencies' modules that may do so, and the rest of each small package that has one.
func sweepersAmong(all []*module) map[*module]bool {
	const mostInSmall = 16
	packages, sweepers := map[string][]*module{}, map[*module]bool{}
	for _, m := range all {
		if m.dependency != "" {
			packages[m.dependency] = append(packages[m.dependency], m)
		}
	}
	for _, modules := range packages {
		isWhole := len(modules) <= mostInSmall && slices.ContainsFunc(modules, maySweepHome)
		for _, m := range modules {
			if isWhole || len(modules) > mostInSmall && maySweepHome(m) {
				sweepers[m] = true
			}
		}
	}
	return sweepers
}
