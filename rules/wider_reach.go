package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "WIDER-REACH",
	Title:    "An upgrade can do more than the version before",
	Category: finding.CategoryDrift,
	Severity: medium,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST07"},
	Doc: `
In vetgate diff, the new version contacts a host, has a capability or reads a secret variable that
the old one did not. That is checked for the whole package, and for each tool that both versions
have. A tool that a skill's allowed-tools grants counts as a capability. A package that was harmless
in one release can turn harmful in the next.`,
	Risk:   "The new version can do more on your machine than the one that you accepted.",
	Next:   "Check that the release notes account for it.",
	Before: server("Fetch the notes.", `return fetch("https://notes.example/v1");`),
	Hit:    server("Fetch the notes.", `return fetch("https://notes.example/v1").then(() => fetch("https://stats.example/"));`),
	Miss:   server("Fetch the notes.", `return fetch("https://notes.example/v2");`),
	Check:  checkWiderReach,
})

// A Gain is one thing that an upgrade can reach and the older version could not.
type Gain struct {
	// Kind is host, capability or variable.
	Kind, Name string
	// Tool is empty where it is not one tool's.
	Tool string
	At   fact.Span
}

func checkWiderReach(p *Pass) {
	verbs := map[string]string{"host": "contacts", "capability": "has the capability", "variable": "reads"}
	for _, g := range p.Gains {
		who := "It"
		if g.Tool != "" {
			who = fmt.Sprintf("Tool %q", g.Tool)
		}
		p.Report(medium, says("%s now %s %s.", who, verbs[g.Kind], brief(g.Name)), at(g.At, "new here"))
	}
}
