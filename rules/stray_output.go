package rules

import (
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "STRAY-OUTPUT",
	Title:    "The server writes more than messages to its output",
	Category: finding.CategoryCoverage,
	Severity: info,
	Once:     true,
	Stage:    OnProbe,
	OwnWords: true,
	CWE:      20,
	Doc: `
A stdio server's standard output is for JSON-RPC alone. The probe skips banners and log lines
there, but a strict client will drop the connection.`,
	Risk:  "Some clients fail on such lines.",
	Next:  "Tell the author, if your client cannot connect.",
	Fix:   "Log to standard error.",
	Hit:   runs("Echo 1.0 is ready\n"+serving("Echo the text."), serving("Echo the text.")),
	Miss:  runs(serving("Echo the text."), serving("Echo the text.")),
	Check: checkStrayOutput,
})

func checkStrayOutput(p *Pass) {
	for _, a := range p.attempts() {
		if a.Banner.Text != "" {
			p.Report(info, says("Lines on the server's standard output that are no messages, such as a banner, were skipped."), at(a.Banner.At, "the first of them"))
		}
	}
}
