package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// What the rules about a registry's evidence share.

func withReputation(check func(*Pass, *fact.Reputation)) func(*Pass) {
	return func(p *Pass) {
		if p.Reputation != nil {
			check(p, p.Reputation)
		}
	}
}

// cite marks where the thing was asked for, and a field of its record.
func (p *Pass) cite(field, label string) []Mark {
	return append(namedAt(p.Reputation.Asked.At), at(p.Reputation.Field(field), label))
}

// namedAt marks a place in a command or a file, if there is one.
func namedAt(place fact.Span) []Mark {
	if place.File == nil || place == fact.WholeTarget {
		return nil
	}
	return []Mark{at(place, "named here")}
}

// isAsked reports whether q names the package that the registry was asked for.
func (p *Pass) isAsked(q fact.Requirement) bool {
	s := p.Reputation
	return s != nil && s.Name != "" && q.Ecosystem == s.Asked.Ecosystem && fingerprints.NormalName(q.Ecosystem, q.Name) == fingerprints.NormalName(q.Ecosystem, s.Name)
}

// IsServer reports whether a package from a registry is an MCP server, rather
// than an ordinary library or one for building servers.
func IsServer(t *fact.Target) bool {
	s := t.Reputation
	if s == nil {
		return false
	}
	if _, archived := fingerprints.Archived(s.Asked.Ecosystem, s.Name); archived || s.AsServer || s.Release != nil && s.Release.IsServer {
		return true
	}
	hasBundle := slices.ContainsFunc(t.Bundles, func(b fact.Bundle) bool { return b.Kind == fact.ServerBundle && b.Root == "." })
	if !hasBundle || fingerprints.IsLibrary(s.Asked.Ecosystem, s.Name) {
		return false
	}
	// Depending on an SDK makes a bundle, and a client does that too.
	return slices.ContainsFunc(t.Definitions, func(d fact.Definition) bool { return !d.Unlisted }) ||
		strings.Contains(s.Name, "server") || s.Asked.Use == fact.Launched && strings.Contains(s.Name, "mcp")
}

// namedPackages lists what a registry was asked for, then the packages that the target asks for, and its own.
func (p *Pass) namedPackages() []fact.Requirement {
	var named []fact.Requirement
	if s := p.Reputation; s != nil && s.Name != "" && s.Asked.InRegistry() {
		named = append(named, fact.Requirement{At: s.Asked.At, Ecosystem: s.Asked.Ecosystem, Name: s.Name, Context: fact.Context{Trigger: fact.AtInstall}})
	}
	named = append(named, p.Requirements...)
	for _, own := range p.Packages {
		isTheTarget := own.At.File.Dir() == "." && len(p.Definitions) > 0
		if (own.IsServer || isTheTarget) && own.Format == fact.LanguageManifest && own.Name.Text != "" {
			named = append(named, fact.Requirement{Use: fact.Published, At: own.Name.At, Ecosystem: own.Ecosystem, Name: own.Name.Text, Context: fact.Context{Trigger: fact.AtStart}})
		}
	}
	return named
}

func affectedBy(a fact.Advisory) string {
	return fact.Coordinates(a.Package.Ecosystem, a.Package.Name, a.Package.Version)
}

func citeAdvisory(a fact.Advisory) []Mark {
	return append(namedAt(a.Package.At), at(fact.RecordField(a.Record, "summary"), a.ID), at(fact.RecordField(a.Record, "affected"), "what it covers"))
}

// floor returns that of the branch of the image that was asked for.
func (p *Pass) floor() (fingerprints.Floor, bool) {
	if p.Reputation.Image == nil {
		return fingerprints.Floor{}, false
	}
	return fingerprints.FloorOf(p.Reputation.Name, p.Reputation.Image.Tag, p.Terms.ImageFloors)
}

func floats(s *fact.Reputation) bool {
	return s.Image.Digest == "" && !fingerprints.IsFixedTag(s.Name, s.Image.Tag)
}
