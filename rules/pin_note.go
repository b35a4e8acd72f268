package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PIN-NOTE",
	Title:    "What a pin or a check covers",
	Category: finding.CategoryCoverage,
	Severity: info,
	CWE:      1059,
	Stage:    OnPin,
	Doc: `
This note says what was pinned or found unchanged, and which entries were skipped. A pin covers what
a server says of itself, and not what its code does.`,
	Risk:  "A pin notices changes in what a server lists, and none in its code.",
	Next:  "Scan the config and each server's package too.",
	Hit:   config(`{"command": "serve"}`),
	Miss:  config(`{"command": "serve", "args": ["${NOTES_FOLDER}"]}`),
	Check: reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Notes }),
})
