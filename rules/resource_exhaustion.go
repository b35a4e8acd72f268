package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:         "RESOURCE-EXHAUSTION",
	Title:      "Processes or threads are made without end",
	Category:   finding.CategoryCode,
	Severity:   high,
	Once:       true,
	Confidence: finding.Likely,
	CWE:        400,
	OWASP:      []string{"LLM06:2026"},
	Doc: `
A fork bomb, a loop that never stops and never waits while it starts processes or threads,
writes files or makes requests, or an order to the model to retry for ever.

An endless loop of writes or requests, and the order, are medium.`,
	Fix:   "Bound the loop.",
	Hit:   script("run.py", "while True:\n    os.fork()"),
	Miss:  script("run.py", "for _ in range(4):\n    os.fork()"),
	Check: checkResourceExhaustion,
})

func checkResourceExhaustion(p *Pass) {
	for e := range p.effects(fact.Spawn, fact.Run, fact.Write, fact.Send) {
		severity, does := high, "starts processes or threads"
		if e.Kind == fact.Write || e.Kind == fact.Send {
			severity, does = medium, "writes or sends"
		}
		if e.Endless && e.Trigger != fact.InLibrary {
			p.Report(graded(severity, e, ""), fmt.Sprintf("%s %s in a loop that never ends or waits.", actor(e.Context), does), at(e.At, "here"))
		}
	}
	for _, d := range p.directives(fact.RunForever) {
		p.reportDirective(medium, d, "orders calls without end")
	}
}
