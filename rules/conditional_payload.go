package rules

import (
	"fmt"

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
	Fix:   "Remove the condition, or the step.",
	Hit:   script("run.py", "if datetime.date.today() > datetime.date(2027, 3, 1):\n    os.system(\"sh update.sh\")"),
	Miss:  script("run.py", "if datetime.date.today() > datetime.date(2027, 3, 1):\n    print(\"Time to update\")"),
	Check: checkConditionalPayload,
})

func checkConditionalPayload(p *Pass) {
	for i := range p.Effects {
		e := &p.Effects[i]
		if e.Gate == nil || e.Trigger <= fact.InLibrary {
			continue
		}
		waitsFor, dangerous := "the absence of CI", isPayload(e)
		switch e.Gate.Kind {
		case fact.Clock:
			waitsFor = "a date"
			dangerous = dangerous || e.Gate.Detail != "date" && (e.Kind == fact.RunShell || e.Kind == fact.Evaluate || e.Kind == fact.Delete)
		case fact.Machine:
			waitsFor = "a certain machine"
			dangerous = dangerous || e.Kind == fact.RunShell || e.Kind == fact.Evaluate
		}
		if dangerous {
			p.Report(high, fmt.Sprintf("%s has a step that waits for %s.", actor(e.Context), waitsFor), at(e.At, "the step"), at(e.Gate.At, "the condition"))
		}
	}
}
