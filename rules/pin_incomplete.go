package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PIN-INCOMPLETE",
	Title:    "A server was not pinned, or not checked",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      754,
	Stage:    OnPin,
	Doc: `
vetgate pin or check could not confirm what a server offers: it gave no usable answer, its entry
needs a variable that is not set, its command or the package that it fetches was blocked or could
not be checked, or pin refused what it serves. Any older pin stays as it is. A server that was not
checked never passes.`,
	Risk:  "A change to this server would go unnoticed.",
	Next:  "Remove the cause, or waive the finding behind it in your policy, and run the command again.",
	Hit:   config(`{"command": "serve", "args": ["${NOTES_FOLDER}"]}`),
	Miss:  config(`{"command": "serve", "args": ["${NOTES_FOLDER:-notes}"]}`),
	Check: reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Unsettled }),
})
