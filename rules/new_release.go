package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "NEW-RELEASE",
	Title:    "The release is very new",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The release is under 30 days old, or under 3 for a popular package (gate.min_release_days in the
policy). Most malicious releases are found and removed within days. On PyPI the age is that of
the file that would be installed, since a file can be added to an old release.`,
	Risk:  "Malicious releases are usually found and removed within days, and this one has not been out that long.",
	Next:  "Take an earlier release, or wait.",
	Hit:   Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "age: 29"},
	Miss:  Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "age: 31"},
	Check: withReputation(checkNewRelease),
})

func checkNewRelease(p *Pass, s *fact.Reputation) {
	if s.Release == nil {
		return
	}
	if days := p.Terms.ReleaseDays(s.Asked.Ecosystem, s.Name); IsYounger(s.Release.Published, days, p.Today) {
		p.Report(medium, says("%s was published on %s, inside the %d-day waiting period.", s.Label(), day(s.Release.Published), days), p.cite("published", "its date")...)
	}
}
