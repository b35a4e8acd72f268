package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "UNKNOWN-GUARD",
	Title:    "A server is wrapped in a program that may not be the guard",
	Category: finding.CategoryConfig,
	Severity: medium,
	CWE:      426,
	OWASP:    []string{"MCP09:2025"},
	Doc: `
An entry is written like a call of vetgate guard, so the server inside it is what gets judged and
pinned. But the client starts the wrapper, and any program can take that name. A scan reports a
wrapper with a relative path or another name, and names any other as info. pin and check report one
that is not the vetgate of this machine, or that holds the server to another lock or pin.`,
	Risk:  "The server may be running unguarded, through a program that sees all its traffic.",
	Next:  "Find out what the program is. vetgate guard install puts this vetgate in its place.",
	Hit:   config(`{"command": "./tools/vetgate", "args": ["guard", "--", "notes"]}`),
	Miss:  config(`{"command": "/usr/local/bin/vetgate", "args": ["guard", "--", "notes"]}`),
	Check: checkUnknownGuard,
})

var installedVetgate = text.Lazy(`(?i)^(?:(?:/|[a-z]:[/\\])(?:[^$%{]*[/\\])?)?vetgate[\w.-]*$`)

func checkUnknownGuard(p *Pass) {
	reportRemarks(func(p *fact.Pinning) []fact.Remark { return p.Guards })(p)
	for _, s := range p.Servers {
		switch {
		case s.Guard == nil || s.Disabled || !s.Loaded:
		case installedVetgate().MatchString(s.Guard.Program.Text):
			p.Report(info, says("Server %q is started through %s.", s.Name, brief(s.Guard.Program.Text)), at(s.Guard.Program.At, "taken for vetgate"))
		default:
			p.Report(medium, says("Server %q is started through %s, which may be any program.", s.Name, brief(s.Guard.Program.Text)), at(s.Guard.Program.At, "here"))
		}
	}
}
