package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "AUTOSTART-SERVER",
	Title:    "A client starts or connects to this server by itself",
	Category: finding.CategoryConfig,
	Severity: info,
	CWE:      829,
	OWASP:    []string{"MCP09:2025"},
	Doc: `
Each entry of a client's config is started, or connected to, when the client opens. The command
is judged here; the server's own code is outside this scan.`,
	Risk:  "It starts with your client, and has your access to files and the network.",
	Next:  "Check that you know each server, and scan it too.",
	Hit:   config(`{"command": "node", "args": ["notes.js"]}`),
	Miss:  config(`{"command": "node", "args": ["notes.js"], "disabled": true}`),
	Check: checkAutostartServer,
})

func checkAutostartServer(p *Pass) {
	for _, s := range p.Servers {
		switch {
		case s.Disabled || !s.Loaded:
		case len(s.Argv) > 0:
			p.Report(info, says("Server %q starts by itself, as: %s", s.Name, brief(strings.Join(s.Argv, " "))), at(s.At, "listed here"))
		case s.URL.Text != "":
			p.Report(info, says("The client connects to server %q by itself, at %s.", s.Name, place(s.URL.Text)), at(s.At, "listed here"))
		}
	}
}
