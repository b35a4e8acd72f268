package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "MANIFEST-UNREADABLE",
	Title:    "A manifest or config cannot be read",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      20,
	OWASP:    []string{"AST08"},
	Doc: `
The file decides what is installed or run, and is too large, is not text, is not an ordinary
file, or could not be opened.`,
	Risk:  "A client may still load it, and what it would start has not been checked.",
	Next:  "Find out what the file holds before you let a client load it.",
	Fix:   "Replace it with an ordinary text file, and scan again.",
	Hit:   skill("Take notes.").with("package.json", "\x00\x01\x02\x03"),
	Miss:  skill("Take notes.").with("package.json", "{}"),
	Check: checkGaps(fact.UnreadableManifest, "%s cannot be read: %s."),
})
