package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PROBE-INCONCLUSIVE",
	Title:    "The probe is inconclusive",
	Category: finding.CategoryCoverage,
	Severity: medium,
	Once:     true,
	Stage:    OnProbe,
	CWE:      20,
	Doc: `
One of the probe's two runs gave no usable answer: the server timed out, exited, broke the protocol
or sent too much. That is no sign of malice, but the runs cannot be compared, so the server is not
VETTED. Whatever it did serve is still judged. A run that is refused for lack of credentials is not
reported, as long as the other was answered.`,
	Risk:  "What the server would give your agent is unknown.",
	Next:  "Deal with the cause that the message names, and probe again.",
	Hit:   runs(serving("Echo the text."), "an error"),
	Miss:  runs(serving("Echo the text."), "HTTP 401"),
	Check: checkProbeInconclusive,
})

func checkProbeInconclusive(p *Pass) {
	const longestCause = 600
	isAnswered := slices.ContainsFunc(p.attempts(), func(a fact.Attempt) bool { return a.Ending == fact.Answered })
	for i, a := range p.attempts() {
		if a.ResourceError.Text != "" {
			p.Report(medium, says("The probe is inconclusive about resources: %s.", cut(a.ResourceError.Text, longestCause)), at(a.ResourceError.At, "not listed"))
		}
		if a.Ending == fact.Answered || a.Ending == fact.Unauthorized && isAnswered {
			continue
		}
		message := says("The probe is inconclusive: %s.", strings.TrimSuffix(cut(a.Outcome.Text, longestCause), "."))
		if isAnswered {
			message = message.and("That was run %d, so the other's answer has nothing to be compared with.", i+1)
		}
		switch a.Ending {
		case fact.TimedOut:
			message = message.and("A time-out says nothing against a server; --timeout allows it longer.")
		case fact.Unauthorized:
			message = message.and("Pass them with --header 'Authorization: Bearer ${TOKEN}'.")
		}
		p.Report(medium, message, at(a.Outcome.At, "no usable answer"))
	}
}
