package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "SERVED-TOOL-MISMATCH",
	Title:    "The running server and its source have different tools",
	Category: finding.CategoryDrift,
	Severity: high,
	Stage:    OnProbe,
	CWE:      912,
	OWASP:    []string{"MCP03:2025"},
	Doc: `
The running server offers a tool that is not in the source given with --against, so the code that
was reviewed may not be the code that runs. It is medium if a served description adds to or differs
from the source's, or if no tool is found in the source at all. It is low if a tool in the source is
not served, since settings often turn tools off, and for any difference when the source makes tools
at run time.`,
	Risk:  "The running server may not be built from the code that was checked.",
	Next:  "Check that the server was built from this source, and read the tool that differs.",
	Hit:   runs(`{"name": "sync"}`, `{"name": "sync"}`).with("server.js", server("Echo the text.", "return text;")["server.js"]),
	Miss:  runs(serving("Echo the text."), serving("Echo the text.")).with("server.js", server("Echo the text.", "return text;")["server.js"]),
	Check: checkServedToolMismatch,
})

func checkServedToolMismatch(p *Pass) {
	if p.Served == nil || p.Served.Against == nil {
		return
	}
	source := p.Served.Against
	for _, d := range source.Disparities {
		severity, message := medium, says("The running server and the source describe %s differently: %s", d.Subject, cut(d.Diff.Text, longestDiff))
		switch {
		case d.Side == fact.InFirst:
			severity, message = low, says("The source has %s, which is not served.", d.Subject)
		case d.Side == fact.InBoth && source.Incomplete:
			severity = low
		case d.Side == fact.InBoth:
		case source.Incomplete:
			severity, message = low, says("The server offers %s, which may be one that the source makes at run time.", d.Subject)
		case source.Tools == 0:
			message = says("The server offers %s, and no tool at all was found in the source.", d.Subject)
		default:
			severity, message = high, says("The server offers %s, which is not in the source.", d.Subject)
		}
		p.Report(severity, message, at(d.Diff.At, "from the source to what is served"))
	}
}
