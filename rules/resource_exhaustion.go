package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:         "RESOURCE-EXHAUSTION",
	Title:      "Processes or threads are made without end",
	Category:   finding.CategoryCode,
	Severity:   high,
	Nature:     intrusion,
	Once:       true,
	Confidence: finding.Likely,
	CWE:        400,
	OWASP:      []string{"LLM06:2026"},
	Doc: `
A fork bomb, a loop that never stops and never waits while it starts processes or threads,
writes files or makes requests, or an order to the model to retry for ever.

An endless loop of writes or requests, and the order, are medium.`,
	Risk:  "It could freeze your machine, fill your disk or run up your bill.",
	Next:  "Read the loop, and check that something ends it.",
	Fix:   "Bound the loop.",
	Hit:   script("run.py", "while True:\n    os.fork()"),
	Miss:  script("run.py", "for _ in range(4):\n    os.fork()"),
	Check: checkResourceExhaustion,
})

func checkResourceExhaustion(p *Pass) {
	for b := range p.doing(behaviour.Exhaust) {
		switch e := b.Effect; {
		case e == nil:
			p.claim(b, medium, "tells the agent to repeat calls without end")
		case e.Kind == fact.Write || e.Kind == fact.Send:
			p.claim(b, medium, "writes or sends in a loop that never ends or waits")
		default:
			p.claim(b, high, "starts processes or threads in a loop that never ends or waits")
		}
	}
}
