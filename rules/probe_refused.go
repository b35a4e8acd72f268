package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PROBE-REFUSED",
	Title:    "The server asked for credentials",
	Category: finding.CategoryCoverage,
	Severity: info,
	Stage:    OnProbe,
	OwnWords: true,
	CWE:      20,
	Doc: `
One of the probe's runs was answered with HTTP 401 or 403. Refusing a client with no credentials is
correct, so this does not count against the server. That run shows no tools, and is left out of the
comparison.`,
	Risk:  "What the server offers after signing in has not been seen.",
	Next:  "To see the tools, pass a credential with --header.",
	Hit:   runs(serving("Echo the text."), "HTTP 401"),
	Miss:  runs(serving("Echo the text."), serving("Echo the text.")),
	Check: checkProbeRefused,
})

func checkProbeRefused(p *Pass) {
	for i, a := range p.attempts() {
		if a.Ending == fact.Unauthorized {
			p.Report(info, says("Run %d was refused for lack of credentials. It counts as a pass, and the runs were not compared.", i+1), at(a.Outcome.At, "refused"))
		}
	}
}
