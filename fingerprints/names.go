package fingerprints

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/hbollon/go-edlib"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	//go:embed data/npm.txt
	npmText string
	//go:embed data/pypi.txt
	pypiText string
	//go:embed data/mcp.txt
	mcpText string
	//go:embed data/archived.txt
	archivedText string
)

// A registry holds one ecosystem's well-known names. A run asks about few, so they are not indexed.
type registry struct {
	// ranked are all the names, servers first and then by popularity.
	ranked []string
	// imitated counts those worth imitating: every MCP package, and the most
	// popular of the rest. Further down, near neighbours are mostly honest.
	imitated int
	// servers counts the MCP packages.
	servers int
}

var registries = map[fact.Ecosystem]func() registry{fact.NPM: loader(fact.NPM, npmText), fact.PyPI: loader(fact.PyPI, pypiText)}

func loader(ecosystem fact.Ecosystem, popularText string) func() registry {
	return sync.OnceValue(func() registry { return newRegistry(serversOf(ecosystem), table.Parse(popularText).Lines("")) })
}

// registryOf is empty for an ecosystem that has no list.
func registryOf(ecosystem fact.Ecosystem) registry {
	if load := registries[ecosystem]; load != nil {
		return load()
	}
	return registry{}
}

func serversOf(ecosystem fact.Ecosystem) []string {
	var servers []string
	for _, line := range slices.Concat(table.Parse(mcpText).Lines(""), archived()) {
		if name, ok := strings.CutPrefix(strings.Fields(line)[0], string(ecosystem)+":"); ok {
			servers = append(servers, name)
		}
	}
	return servers
}

func newRegistry(servers, popular []string) registry {
	const mostPopular = 1000
	return registry{slices.Concat(servers, popular), len(servers) + mostPopular, len(servers)}
}

// NormalName spells a package's name as its registry does.
func NormalName(ecosystem fact.Ecosystem, name string) string {
	name = strings.ToLower(name)
	if ecosystem == fact.PyPI {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
	}
	return name
}

// Imitates returns the well-known package, or scope, that name is a near miss
// of. A well-known name is never one. In a well-known scope, whose packages are
// often named alike, only a near miss of one of its MCP packages is.
func Imitates(ecosystem fact.Ecosystem, name string) (string, bool) {
	return registryOf(ecosystem).imitatedBy(NormalName(ecosystem, name))
}

// Resembles is Imitates with a wider net, for a name that has no history to
// speak for it: one edit from any well-known name is enough.
func Resembles(ecosystem fact.Ecosystem, name string) (string, bool) {
	return registryOf(ecosystem).resembledBy(NormalName(ecosystem, name))
}

func (r registry) resembledBy(name string) (string, bool) {
	if original, ok := r.imitatedBy(name); ok || r.vouchesFor(name) {
		return original, ok
	}
	for i, known := range r.ranked {
		if !mayBeNear(name, known) || edlib.OSADamerauLevenshteinDistance(name, known) != 1 {
			continue
		}
		// One digit for another makes urllib4; a longer number tells builds apart.
		isBuild := isRenumbered(name, known) && len(known)-len(strings.TrimRight(known, digits)) > 1
		if len(known) >= shortest && !isBuild || len(known) == shortest-1 && i < r.imitated && isSlip(name, known) {
			return known, true
		}
	}
	return "", false
}

func (r registry) vouchesFor(name string) bool {
	scope, _, scoped := strings.Cut(name, "/")
	if !scoped {
		return slices.Contains(r.ranked, name)
	}
	prefix := name[:len(scope)+1]
	return slices.ContainsFunc(r.ranked, func(known string) bool { return strings.HasPrefix(known, prefix) })
}

func (r registry) imitatedBy(name string) (string, bool) {
	// A scope as long as this is not hit upon by chance.
	const longScope = 12
	scope, rest, scoped := strings.Cut(name, "/")
	if r.vouchesFor(name) {
		return r.siblingNear(name)
	}
	name, scope = text.Fold(name), text.Fold(scope)
	nearScope := ""
	for _, known := range r.ranked[:r.imitated] {
		knownScope, knownRest, _ := strings.Cut(known, "/")
		switch {
		case !scoped:
			if isNear(name, known) {
				return known, true
			}
		case knownRest == rest:
			if isNear(scope, knownScope) || withoutSeparators(scope) == withoutSeparators(knownScope) || len(knownScope) > longScope && strings.Contains(scope, knownScope[1:]) {
				return known, true
			}
		case nearScope == "" && knownRest != "" && len(knownScope) > longScope && isNear(scope, knownScope):
			nearScope = knownScope
		}
	}
	return nearScope, nearScope != ""
}

// siblingNear finds the MCP package in a name's own scope that it is a near miss of.
// A manifest can claim any name, and a mirror can serve any.
func (r registry) siblingNear(name string) (string, bool) {
	scope, rest, scoped := strings.Cut(name, "/")
	if !scoped || slices.Contains(r.ranked, name) {
		return "", false
	}
	for _, known := range r.ranked[:r.servers] {
		if sibling, ok := strings.CutPrefix(known, scope+"/"); ok && !NamesPlatform(name) && isNearSibling(text.Fold(rest), sibling) {
			return known, true
		}
	}
	return "", false
}

// IsPopular reports whether a name is on the lists of well-known packages.
func IsPopular(ecosystem fact.Ecosystem, name string) bool {
	return slices.Contains(registryOf(ecosystem).ranked, NormalName(ecosystem, name))
}
