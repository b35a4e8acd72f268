package reporters

import (
	"path"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/packages"
)

func hasPurls(ecosystem fact.Ecosystem) bool { return ecosystem == fact.NPM || ecosystem == fact.PyPI }

// packageOf reads a source such as "npm:@scope/name@1.2.0" or "pypi:name==1.2". Any other has no name.
func packageOf(source string) fact.Requirement {
	if ecosystem, spec, _ := strings.Cut(source, ":"); hasPurls(fact.Ecosystem(ecosystem)) {
		return packages.Split(fact.Ecosystem(ecosystem), spec).Requirement
	}
	return fact.Requirement{}
}

func requirementOf(d finding.Dependency) fact.Requirement {
	return packages.Named(fact.Ecosystem(d.Ecosystem), d.Name, d.Version)
}

// dependencyOf is the index of the entry that brings in a part, or -1. It goes by
// the part's source, since a target chooses its own name. Of several entries it
// prefers one that is launched, and then one at the same version.
func dependencyOf(dependencies []finding.Dependency, part finding.Target) int {
	want, best, bestFit := packageOf(part.Source), -1, 0
	for i, d := range dependencies {
		isSame := want.Name != "" && d.Ecosystem == string(want.Ecosystem) &&
			fingerprints.NormalName(want.Ecosystem, d.Name) == fingerprints.NormalName(want.Ecosystem, want.Name)
		if !isSame && d.Name != part.Source {
			continue
		}
		fit := 1
		if d.Launched {
			fit += 2
		}
		if strings.TrimLeft(d.Version, "=") == strings.TrimLeft(want.Version, "=") {
			fit++
		}
		if fit > bestFit {
			best, bestFit = i, fit
		}
	}
	return best
}

// releaseOf is the one version that r names, or "" for a range or a tag, which no purl may hold.
func releaseOf(r fact.Requirement) string {
	if !r.Pinned || !hasPurls(r.Ecosystem) {
		return ""
	}
	return strings.TrimLeft(r.Version, "=")
}

func purlOf(r fact.Requirement) string {
	if !hasPurls(r.Ecosystem) || r.Name == "" {
		return ""
	}
	if r.Ecosystem == fact.PyPI {
		r.Name = fingerprints.NormalName(fact.PyPI, r.Name)
	}
	scope, name := path.Split(r.Name)
	return packageurl.NewPackageURL(string(r.Ecosystem), strings.TrimSuffix(scope, "/"), name, releaseOf(r), nil, "").ToString()
}

// purlOfTarget gives a registry's purl only to what came from that registry. A
// folder that calls itself "react" is generic.
func purlOfTarget(t finding.Target) string {
	switch r := packageOf(t.Source); {
	case r.Pinned:
		return purlOf(r)
	case r.Name != "":
		return purlOf(packages.Named(r.Ecosystem, r.Name, t.Version))
	case t.Name != "":
		return packageurl.NewPackageURL(packageurl.TypeGeneric, "", t.Name, t.Version, nil, "").ToString()
	}
	return ""
}
