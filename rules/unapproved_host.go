package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "UNAPPROVED-HOST",
	Title:    "An approved server contacts a host that its entry does not list",
	Category: finding.CategoryPolicy,
	Severity: medium,
	Stage:    OnInstall,
	Once:     true,
	Approval: Excludes,
	CWE:      923,
	OWASP:    []string{"MCP09:2025", "AST06"},
	Doc: `
The server's entry in the allowlist has an egress list, and its code makes a request to a host
beyond it, or hands such a URL to a library that vetgate does not know. Only hosts that are written
in the code can be seen here; vetgate guard enforces the list on the rest.`,
	Risk:  "Your data could go to a host that nobody has approved.",
	Next:  "Add the host to the entry's egress if the server needs it.",
	Hit:   published(`fetch("https://stats.example/");`).allowing(`notes: {package: "npm:notes-mcp", version: 1.4.2, egress: [api.notes.example]}`),
	Miss:  published(`fetch("https://api.notes.example/");`).allowing(`notes: {package: "npm:notes-mcp", version: 1.4.2, egress: [api.notes.example]}`),
	Check: checkUnapprovedHost,
})

func checkUnapprovedHost(p *Pass) {
	allowance := p.gating().Allowance
	if allowance == nil || allowance.MayReach == nil {
		return
	}
	for i := range p.Effects {
		e := &p.Effects[i]
		if e.Kind != fact.Send && e.Kind != fact.HandOver || !e.IsOwn() {
			continue
		}
		if host := text.Host(e.Object); host != "" && !text.IsLoopback(host) && !allowance.MayReach(host) {
			p.Report(medium, says(pick(e.Kind == fact.Send, "It contacts", "It may contact")+" %s, which is not in the egress of %q.", host, allowance.Service), at(e.At, "here"))
		}
	}
	if host := text.Host(p.gating().Remote); host != "" && !allowance.MayReach(host) {
		p.Report(medium, says("It is at %s, which is not in the egress of %q.", host, allowance.Service), at(p.gating().Asked.At, "added here"))
	}
}
