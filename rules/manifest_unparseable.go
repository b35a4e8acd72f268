package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "MANIFEST-UNPARSEABLE",
	Title:    "A manifest or config cannot be understood",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      20,
	OWASP:    []string{"AST08"},
	Doc: `
The file decides what is installed or run, and could not be parsed, or lists its servers in no
known shape. A client may still load it, so it must not pass for a missing one.`,
	Risk:  "A client may still load it, and what it would start has not been checked.",
	Next:  "Read the file yourself. If it is your own, correct it and scan again.",
	Fix:   "Correct the file, and scan again.",
	Hit:   config(`{"command": "notes"`),
	Miss:  config(`{"command": "notes",}`),
	Check: checkGaps(fact.UnparseableManifest, "%s cannot be understood: %s."),
})
