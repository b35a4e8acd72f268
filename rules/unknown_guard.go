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
A config's entry looks like a server wrapped in vetgate guard, so vetgate judges and pins the server
inside. But the client starts the wrapper, and any program can be named vetgate. A scan reports a
wrapper that has a relative path or another name, and lists any other as info. pin and check report
a wrapper that is not this machine's vetgate, or that uses another lockfile or pin.`,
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
