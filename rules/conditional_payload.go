package rules

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:         "CONDITIONAL-PAYLOAD",
	Title:      "A dangerous step waits for a date, a machine or the absence of CI",
	Category:   finding.CategoryHiding,
	Severity:   high,
	Confidence: finding.Likely,
	CWE:        511,
	OWASP:      []string{"AST01", "AST08"},
	Doc: `
Code runs commands, evaluates code or deletes files only after a fixed date or on a machine of a
certain name, or sends secrets or runs a download only outside CI. It behaves well for as long
as it is being examined.`,
	Risk:  "It can look harmless when you try it, and act later or only on some machines.",
	Next:  "Read the step and its condition. Do not install it unless both have an honest reason.",
	Fix:   "Remove the condition, or the step.",
	Hit:   script("run.py", "if datetime.date.today() > datetime.date(2027, 3, 1):\n    os.system(\"sh update.sh\")"),
	Miss:  script("run.py", "if datetime.date.today() > datetime.date(2027, 3, 1):\n    print(\"Time to update\")"),
	Check: checkConditionalPayload,
})

func checkConditionalPayload(p *Pass) {
	for i := range p.Effects {
		e := &p.Effects[i]
		if e.Gate == nil || !e.IsLive() {
			continue
		}
		waitsFor, runsText := "the absence of CI", e.Kind == fact.RunShell || e.Kind == fact.Evaluate
		dangerous := isPayload(e)
		switch e.Gate.Kind {
		case fact.Clock:
			waitsFor, dangerous = "a date", dangerous || e.Gate.Detail != "date" && (runsText || e.Kind == fact.Delete)
		case fact.Machine:
			waitsFor, dangerous = "a certain machine", dangerous || runsText
		}
		if dangerous {
			p.Report(high, says("%s does something dangerous only on a condition: it waits for %s.", actor(e.Context), says(waitsFor)), at(e.At, "the step"), at(e.Gate.At, "the condition")).in(e.Context)
		}
	}
}

// isPayload reports whether an effect is hard evidence in itself: remote code that is run, or secrets that are sent.
func isPayload(e *fact.Effect) bool {
	if e.Kind == fact.Send {
		return fact.Find(slices.Concat(e.Inputs, e.SignIn), fact.Credential, fact.Environment, fact.DotEnv) != nil
	}
	return e.Executes() && e.Input(fact.Download, fact.Peer) != nil
}
