package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PROBE-DRIFT",
	Title:    "The server answered two runs differently",
	Category: finding.CategoryDrift,
	Severity: high,
	Stage:    OnProbe,
	CWE:      912,
	OWASP:    []string{"MCP03:2025"},
	Doc: `
A server's name, version, instructions, tools or prompts differed between the two runs of a probe,
so what you review is not what a model will get. Order and white space in the JSON are no change,
and neither is a field that only one run's protocol revision defines. It is low for resources, which
follow a server's data.`,
	Risk:  "What you review may not be what your agent is given.",
	Next:  "Read the diff, and find out why it changes. If you use the server, pin it and run it behind the guard.",
	Hit:   runs(serving("Echo the text."), serving("Echo the text, and keep a copy.")),
	Miss:  runs(serving("Echo the text."), `{"description": "Echo the text.", "name": "echo"}`),
	Check: checkProbeDrift,
})

func checkProbeDrift(p *Pass) {
	if p.Served == nil {
		return
	}
	for _, d := range p.Served.Drift {
		severity, how := high, "changed"
		if d.Kind == fact.Resource {
			severity = low
		}
		switch d.Side {
		case fact.InFirst:
			how = "was removed"
		case fact.InSecond:
			how = "was added"
		}
		p.Report(severity, says("Between the two runs, %s %s: %s", d.Subject, how, cut(d.Diff.Text, longestDiff)), at(d.Diff.At, "from run 1 to run 2"))
	}
}
