package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "LAUNCH-DRIFT",
	Title:    "A config no longer launches what was pinned",
	Category: finding.CategoryDrift,
	Severity: high,
	CWE:      494,
	OWASP:    []string{"MCP09:2025"},
	Stage:    OnPin,
	Doc: `
A server was added to the config or removed from it, or has another command, address, working
folder, variable or header than its pin. Such a server is not started. A new value for a secret is
no change, and neither is wrapping the server in the guard.`,
	Risk:   "Your client would start something other than what you approved.",
	Next:   "Read the config's change. If you accept it, run vetgate pin.",
	Before: config(`{"command": "serve", "env": {"NOTES_TOKEN": "one"}}`),
	Hit:    config(`{"command": "serve", "env": {"NOTES_TOKEN": "one", "NODE_OPTIONS": "--inspect"}}`),
	Miss:   config(`{"command": "serve", "env": {"NOTES_TOKEN": "two"}}`),
	Check:  reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Launches }),
})
