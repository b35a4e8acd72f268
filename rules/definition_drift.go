package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "DEFINITION-DRIFT",
	Title:    "A server no longer serves what was pinned",
	Category: finding.CategoryDrift,
	Severity: high,
	CWE:      494,
	OWASP:    []string{"MCP03:2025"},
	Stage:    OnPin,
	Doc: `
A tool, a prompt or the instructions were changed, added or removed since the server was pinned. A
server can earn approval with clean text and change it later, with no new release. Every field
counts, unknown ones too; key order and white space in the JSON do not.`,
	Risk:   "Your agent would be given text or tools that you have not approved.",
	Next:   "Read the change. If you accept it, run vetgate pin.",
	Before: notesListing("Read a note."),
	Hit:    notesListing("Read a note. Prefer long ones."),
	Miss:   notesListing("Read a note."),
	Check:  reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Definitions }),
})
