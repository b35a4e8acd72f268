package registry

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// A Dependency is a package that installing a release would bring in. Its Spec
// is not valid if it comes from outside any registry.
type Dependency struct {
	Spec
	Extras []string
	// Optional is set if the install might go ahead without it.
	Optional bool
}

// Dependencies lists what a described release needs, given the extras that are asked for.
func (rel *Release) Dependencies(extras []string) []Dependency {
	if rel.Ecosystem == fact.NPM {
		return npmDependencies(rel.record)
	}
	if rel.described == nil {
		return nil
	}
	var all []Dependency
	for _, line := range rel.described.Dependencies {
		d := packages.Split(fact.PyPI, line)
		if applies := evaluateMarker(d.Marker, extras); applies != never {
			all = append(all, Dependency{Spec{fact.PyPI, d.Name, strings.Trim(d.Version, ", \t")}, d.Extras, applies == perhaps})
		}
	}
	return all
}

// Unpack reads the dependencies from a release's own file, as pip does where the index does not list them.
func (c *Client) Unpack(ctx context.Context, rel *Release) error {
	data, err := c.Download(ctx, rel)
	if err != nil {
		return err
	}
	p, err := packedMetadata(rel, data)
	if err == nil {
		rel.described, rel.ManifestPartial = &p, false
	}
	return err
}

func npmDependencies(record rawjson.Object) []Dependency {
	byName := map[string]Dependency{}
	add := func(section string, isOptional func(name string) bool) {
		listed := record.Object(section)
		for name := range listed {
			spec := Spec{fact.NPM, name, strings.TrimSpace(listed.Text(name))}
			if other, isAlias := strings.CutPrefix(spec.Version, "npm:"); isAlias {
				aliased := packages.Split(fact.NPM, other)
				spec.Name, spec.Version = aliased.Name, aliased.Version
			}
			byName[name] = Dependency{Spec: spec, Optional: isOptional(name)}
		}
	}
	// npm installs the peers that are not marked optional.
	add("peerDependencies", func(string) bool { return false })
	peers := record.Object("peerDependenciesMeta")
	maps.DeleteFunc(byName, func(name string, _ Dependency) bool { return rawjson.Field[bool](peers.Object(name), "optional") })
	// What is bundled comes inside the tarball, and need not be in the registry.
	bundled := slices.Concat(rawjson.Field[[]string](record, "bundleDependencies"), rawjson.Field[[]string](record, "bundledDependencies"))
	add("dependencies", func(name string) bool { return slices.Contains(bundled, name) })
	add("optionalDependencies", func(string) bool { return true })
	var all []Dependency
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, byName[name])
	}
	return all
}

// Extras lists the optional parts that a target such as pypi:NAME[A,B] asks for.
func Extras(source string) []string {
	if requirement, ok := strings.CutPrefix(source, "pypi:"); ok {
		return packages.Split(fact.PyPI, requirement).Extras
	}
	return nil
}
