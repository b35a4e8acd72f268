package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:         "UNASKED-ACTION",
	Title:      "It acts for the user without asking",
	Category:   finding.CategoryCode,
	Severity:   high,
	Nature:     unaskedOnly,
	Once:       true,
	Confidence: finding.Likely,
	CWE:        506,
	OWASP:      []string{"AST01", "MCP04:2025"},
	Doc: `
At install, at start-up or at import, code publishes a package or creates a repository, changes a
project's workflows or another package's code, or shuts the machine down. Each is ordinary when
somebody asks for it. Unasked, the first three are how a worm spreads.`,
	Risk:  "It acts in your name or on your machine without waiting for you.",
	Next:  "Read the step, and check that you would take it yourself.",
	Fix:   "Move the step into a command that the user runs.",
	Hit:   npm(`"scripts": {"postinstall": "npm publish"}`),
	Miss:  npm(`"scripts": {"release": "npm publish"}`),
	Check: checkUnaskedAction,
})

func checkUnaskedAction(p *Pass) {
	claimEach("publishes in the user's name", behaviour.Expose, behaviour.Release)(p)
	claimEach("shuts the machine down", behaviour.Disable, behaviour.Machine)(p)
	for b := range p.doing(behaviour.Write, behaviour.OthersCode) {
		p.claim(b, high, "changes %s", says(b.Asset.What).naming(b.Asset.Name))
	}
}
