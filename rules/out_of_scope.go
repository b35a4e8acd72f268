package rules

import (
	"cmp"
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "OUT-OF-SCOPE",
	Title:    "Some of what would run lies outside this scan",
	Category: finding.CategoryCoverage,
	Severity: info,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025"},
	Doc: `
This note names what the verdict does not cover: the code of dependencies and of the servers that a
config launches, the contents of an image or a model, or those of a package that was judged only by
its registry's record. For a model it gives the commit. For an image it says when no lowest patched
version is known.`,
	Risk:  "The verdict does not cover these.",
	Next:  "Scan those as well. For the packages that a config launches, add --resolve.",
	Hit:   npm(`"dependencies": {"zod": "3.25.76"}`),
	Miss:  npm(`"devDependencies": {"zod": "3.25.76"}`),
	Check: checkOutOfScope,
})

func checkOutOfScope(p *Pass) {
	var dependencies, servers []string
	var first fact.Span
	for _, q := range p.Requirements {
		if q.Use == fact.Depended || q.Use == fact.Listed {
			dependencies, first = append(dependencies, q.Name), cmp.Or(first, q.At)
		}
	}
	if dependencies != nil {
		p.Report(info, says("Not read: the code of its dependencies (%s).", some(dependencies)), at(first, "declared here"))
	}
	first = fact.Span{}
	for _, s := range p.Servers {
		if s.Loaded && !p.isResolved(s) {
			servers, first = append(servers, s.Name), cmp.Or(first, s.At)
		}
	}
	if servers != nil {
		p.Report(info, says("Not read: the servers that it starts or connects to (%s).", some(servers)), at(first, "listed here"))
	}
	if p.Beyond != "" {
		p.Report(info, says("Not read: %s.", p.Beyond), at(fact.WholeTarget, ""))
	}
	switch s := p.Reputation; {
	case s == nil:
	case s.Model != nil:
		p.Report(info, says("Not read: the model's files. %s", commitNote(s)), p.cite("commit", "its commit")...)
	case s.Image != nil:
		p.Report(info, says("Not read: the image's contents.%s", p.floorNote()), p.cite("tag", "its tag")...)
	}
}

func commitNote(s *fact.Reputation) Message {
	if s.Version == s.Model.Commit {
		return says("%s is pinned to commit %s.", s.Name, s.Model.Commit)
	}
	return says("%s is now at commit %s: pin that revision.", s.Name, s.Model.Commit)
}

// floorNote says how a fixed image stands to its floor, unless another rule does.
func (p *Pass) floorNote() Message {
	s := p.Reputation
	switch floor, known := p.floor(); {
	case floats(s), floor.IsAbove:
		return says("")
	case !fingerprints.IsFixedTag(s.Name, s.Image.Tag):
		return says(" A digest does not show its version, so its patch level was not checked.")
	case known:
		return says(" It is not below %s, the patched floor of its branch.", floor.Version)
	default:
		return says(" No patched floor is known for %s, so its patch level was not checked.", s.Label())
	}
}

// isResolved reports whether the package that a server launches has a verdict of its own.
func (p *Pass) isResolved(s fact.Server) bool {
	return p.Resolved && slices.ContainsFunc(p.Requirements, func(q fact.Requirement) bool { return q.InRegistry() && s.Launches(q) })
}
