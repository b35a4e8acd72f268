package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "NEW-PUBLISHER",
	Title:    "A new account published this release",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The npm account that published this version published none of the earlier ones, as happens when
a package is taken over. A move to trusted publishing does not count. PyPI does not say who
uploaded a release.`,
	Risk:  "A stolen account or a hijacked project looks like this.",
	Next:  "Check that the project announced the new maintainer, and compare the releases with vetgate diff.",
	Hit:   Example{"command": "npm install notes-kit@1.1.0", "npm:notes-kit@1.0.0": "age: 400\npublisher: first", "npm:notes-kit@1.1.0": "age: 300\npublisher: second"},
	Miss:  Example{"command": "npm install notes-kit@1.1.0", "npm:notes-kit@1.0.0": "age: 400\npublisher: first", "npm:notes-kit@1.1.0": "age: 300\npublisher: first"},
	Check: withReputation(checkNewPublisher),
})

func checkNewPublisher(p *Pass, s *fact.Reputation) {
	if s.Release != nil && s.Release.NewPublisher {
		p.Report(medium, says("%s was published by an account that published no earlier version.", s.Label()), p.cite("publisher", "who published it")...)
	}
}
