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
The server gave no usable answer, its entry needs a variable that is not set, the scan blocks its
command, the gate blocks or cannot check what it fetches, or pin refused what it serves. Any older
pin stays as it is. No answer is never a pass.`,
	Risk:  "A change to this server would go unnoticed.",
	Next:  "Remove the cause, or waive the finding behind it in your policy, and run the command again.",
	Hit:   config(`{"command": "serve", "args": ["${NOTES_FOLDER}"]}`),
	Miss:  config(`{"command": "serve", "args": ["${NOTES_FOLDER:-notes}"]}`),
	Check: reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Unsettled }),
})
