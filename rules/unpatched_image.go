package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNPATCHED-IMAGE",
	Title:    "The image is below its branch's patched floor",
	Category: finding.CategorySupplyChain,
	Severity: critical,
	Approval: Excludes,
	CWE:      1395,
	OWASP:    []string{"MCP04:2025"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The image's tag names a release that is older than the lowest patched version of its branch. vetgate
knows those versions for PHP, and gate.image_floors in the policy adds or replaces them. An image
for which none is known passes, with a note that says so.`,
	Risk:  "It has known security holes that a later release fixes.",
	Next:  "Move to the patched version that is named, or to a later one.",
	Hit:   Example{"command": "docker pull php:8.3.35-apache"},
	Miss:  Example{"command": "docker pull php:8.3.36-apache"},
	Check: withReputation(checkUnpatchedImage),
})

func checkUnpatchedImage(p *Pass, s *fact.Reputation) {
	if floor, _ := p.floor(); floor.IsAbove {
		record := fact.NewRecord("floors/"+s.Name, floor.Version+": "+floor.Source, floor.Source, p.Today)
		p.Report(critical, says("%s is below %s, the patched floor of its branch (%s).", s.Label(), floor.Version, floor.Source),
			append(namedAt(s.Asked.At), at(record.Span(0, len(record.Text)), "the floor"))...)
	}
}
