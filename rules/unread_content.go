package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNREAD-CONTENT",
	Title:    "Something that could run or reach a model was not read",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      20,
	OWASP:    []string{"AST08"},
	Doc: `
A file or a folder is over a limit, cannot be fetched or opened, lies outside the target, is in a
format that vetgate does not read, or cannot be parsed. What was not read cannot be vetted. Images,
fonts and git's object store are listed as skipped, and are reported only if something runs them.`,
	Risk:  "vetgate cannot tell whether that part is harmless.",
	Next:  "Read that part yourself. If the message names an option, scan again with a higher limit.",
	Fix:   "Ship it in the package as plain text, within the limits, or take it out.",
	Hit:   skill("Follow guide.pdf.").with("guide.pdf", "%PDF-1.7"),
	Miss:  skill("Follow guide.txt.").with("guide.txt", "Be brief."),
	Check: checkGaps(fact.NotRead, "%s could not be fully checked: %s."),
})
