package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "REQUEST-FORGERY",
	Title:    "A tool's input chooses who gets the server's credential",
	Category: finding.CategoryVulnerability,
	Severity: medium,
	Nature:   toolsOnly,
	Once:     true,
	CWE:      918,
	OWASP:    []string{"MCP01:2025"},
	Doc: `
A tool's input chooses the host of a request that carries one of the server's keys, tokens or
passwords. It is not reported if the code checks the host or the start of the address, or has an
allowlist. Nor is a tool that fetches any address but sends no credential.`,
	Risk: "A web page or file that misleads your agent could have the server's key sent to a stranger.",
	Next: "Give the server a key with few rights, have your client ask before each call, and tell the author.",
	Fix:  "Take the host from the server's settings, or from a fixed list.",
	Hit:  server("Fetch the tickets.", "fetch(`https://${text}/tickets`, { headers: { authorization: process.env.DESK_TOKEN } });"),
	Miss: server("Fetch the tickets.", "fetch(`https://desk.example/${text}`, { headers: { authorization: process.env.DESK_TOKEN } });"),
	Check: func(p *Pass) {
		for b := range p.misuses(fact.RequestForgery) {
			p.claim(b, medium, "lets %q choose the host of a request that carries %s", brief(b.Asset.Name), brief(b.Effect.Args[0]))
		}
	},
})
