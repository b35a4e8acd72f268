package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "NOT-ALLOWED",
	Title:    "The allowlist does not approve this",
	Category: finding.CategoryPolicy,
	Severity: critical,
	Stage:    OnInstall,
	OwnWords: true,
	CWE:      829,
	OWASP:    []string{"MCP09:2025", "AST09"},
	Doc: `
The policy has an allowlist, and this server matches none of its entries. A match is the same URL,
or the same package and exact version started by the same runner, such as npx. With applies_to: all,
every package must match an entry too.`,
	Risk:  "Your policy permits only what is on its allowlist.",
	Next:  "Use an approved one, or ask whoever keeps the policy to run vetgate allow.",
	Hit:   command("claude mcp add --transport http wiki https://wiki.example/other").allowing(`wiki: {url: "https://wiki.example/mcp"}`),
	Miss:  command("claude mcp add --transport http wiki https://wiki.example/mcp").allowing(`wiki: {url: "https://wiki.example/mcp"}`),
	Check: checkNotAllowed,
})

func checkNotAllowed(p *Pass) {
	const mostShown = 10
	g := p.gating()
	if g.Allowance == nil || g.Allowance.Service != "" {
		return
	}
	what, instead := "package", g.Allowance.Instead
	if g.Role == fact.AsServer {
		what = "server"
	}
	approved := "The allowlist is empty."
	if len(instead) > mostShown {
		instead = append(instead[:mostShown:mostShown], "and more")
	}
	if len(instead) > 0 {
		approved = "Approved: " + strings.Join(instead, "; ") + "."
	}
	p.Report(critical, says("This %s is not on the allowlist as written. %s", Phrase(what), Phrase(approved)), at(g.Asked.At, "asked for here"))
}
