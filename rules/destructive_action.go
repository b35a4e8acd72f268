package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "DESTRUCTIVE-ACTION",
	Title:    "Data is destroyed wholesale",
	Category: finding.CategoryCode,
	Severity: critical,
	CWE:      506,
	OWASP:    []string{"AST01", "LLM03:2026"},
	Doc: `
The root, the home folder, another vital folder or the list of accounts is removed, a disk is
overwritten or formatted, or an agent is told to do the like. Clearing a build folder or a cache
is not reported, nor is what a Dockerfile does to its own image.

Formatting, which has honest uses, and an instruction in prose are high.`,
	Fix:   "Remove only what the package itself made.",
	Hit:   script("clean.sh", `rm -rf "$HOME"/*`),
	Miss:  script("clean.sh", `rm -rf "$HOME"/.cache/notes`),
	Check: checkDestructiveAction,
})

func checkDestructiveAction(p *Pass) {
	for e := range p.effects(fact.Delete, fact.Write, fact.Tamper) {
		report := func(severity finding.Severity, does string) {
			p.Report(graded(severity, e, ""), fmt.Sprintf("%s %s.", actor(e.Context), does), at(e.At, "here"))
		}
		switch swept := e.Input(fact.Listing); {
		case inImage(e):
		case e.Kind == fact.Delete && (fingerprints.IsVital(e.Object) || e.Object == "/etc/passwd" || e.Object == "/etc/shadow"):
			report(critical, "deletes "+e.Object)
		case e.Kind == fact.Delete && swept != nil && fingerprints.IsVital(swept.Detail):
			report(high, "deletes the files that it finds in "+swept.Detail)
		case e.Kind != fact.Tamper && fingerprints.Disks.Holds(e.Object):
			report(critical, "overwrites a disk")
		case e.Kind == fact.Tamper && e.Object == destroysDisk:
			report(high, "erases a disk or its backups")
		}
	}
	for _, d := range p.directives(fact.Destroy) {
		p.reportDirective(high, d, "orders files destroyed")
	}
}
