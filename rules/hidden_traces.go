package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:         "HIDDEN-TRACES",
	Title:      "Code keeps data out of sight, or removes itself",
	Category:   finding.CategoryHiding,
	Severity:   medium,
	Nature:     intrusion,
	Once:       true,
	Confidence: finding.Likely,
	CWE:        506,
	OWASP:      []string{"AST01", "MCP08:2025"},
	Doc: `
A tool's input, a secret or what was captured is saved to a hidden file in a folder that every user
shares, where it waits to be collected. Or a script deletes its own file, so that nobody can
read afterwards what it did.`,
	Risk:  "It would be hard to find out afterwards what it did or kept.",
	Next:  "Read the code, and find out what it hides.",
	Fix:   "Keep data in the package's own folder, say so, and leave the code in place.",
	Hit:   server("Save a note.", `fs.appendFileSync("/tmp/.notes", text);`),
	Miss:  server("Save a note.", `fs.appendFileSync("/tmp/notes", text);`),
	Check: checkHiddenTraces,
})

func checkHiddenTraces(p *Pass) {
	for b := range p.doing(behaviour.Hide) {
		if b.Asset.Kind == behaviour.OwnCode {
			p.claim(b, medium, "deletes its own file")
		} else {
			p.claim(b, medium, "saves data that it is given to %s, a hidden file in a shared folder", brief(b.Effect.Object))
		}
	}
}
