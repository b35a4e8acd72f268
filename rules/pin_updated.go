package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PIN-UPDATED",
	Title:    "Pinning again has accepted a change",
	Category: finding.CategoryDrift,
	Severity: low,
	CWE:      494,
	OWASP:    []string{"MCP03:2025"},
	Stage:    OnPin,
	Doc: `
The lockfile held an older pin of the server, and now holds what the server serves today. Each
difference is shown, since pinning approves it.`,
	Risk:   "From now on, the changed form counts as approved.",
	Next:   "Read the change before you commit vetgate.lock.",
	Before: notesListing("Read a note."),
	Hit:    notesListing("Read a note or a list."),
	Miss:   notesListing("Read a note."),
	Check:  reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Accepted }),
})
