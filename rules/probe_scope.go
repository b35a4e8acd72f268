package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PROBE-SCOPE",
	Title:    "A probe covers what the server lists",
	Category: finding.CategoryCoverage,
	Severity: info,
	Stage:    OnProbe,
	OwnWords: true,
	CWE:      1357,
	Doc: `
A probe reads a server's lists and its instructions. It calls no tool and judges no code. The note
gives the hash of the tools, which names exactly what was examined.`,
	Risk:  "The server's code may do more than its list says.",
	Next:  "Scan the server's source too, and pin it to be told of later changes.",
	Hit:   runs(serving("Echo the text."), serving("Echo the text.")),
	Miss:  runs("an error", "an error"),
	Check: checkProbeScope,
})

func checkProbeScope(p *Pass) {
	for _, a := range p.attempts() {
		if a.Ending == fact.Answered {
			p.Report(info, says("This covers what the server lists, not its code or its results. Its tools hash to %s.", a.ToolSet.Text), at(a.ToolSet.At, "the hash of the tools"))
			return
		}
	}
}
