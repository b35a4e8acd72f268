package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "ENV-NETWORK",
	Title:    "Environment variables are used in requests",
	Category: finding.CategoryCapability,
	Severity: low,
	Nature:   capability,
	Once:     true,
	CWE:      200,
	OWASP:    []string{"MCP01:2025"},
	Doc: `
Named variables configure a request or sign it in. Nearly every honest server does this; it is
listed so that you can check where each key goes.`,
	Risk:  "That host gets the variable's value.",
	Next:  "Check that each key goes to the service that issued it.",
	Hit:   server("Fetch notes.", `fetch("https://notes.example", { headers: { Authorization: process.env.NOTES_TOKEN } });`),
	Miss:  server("Fetch notes.", `fetch("https://notes.example");`),
	Check: checkEnvNetwork,
})

func checkEnvNetwork(p *Pass) {
	type use struct {
		variable, host string
		at             fact.Span
	}
	seen := map[use]bool{} // every tool of a server may reach the same request
	for b := range p.doing(behaviour.Send, behaviour.Key, behaviour.Variable) {
		if u := (use{b.Asset.Name, b.Party.Host, b.At}); b.Effect != nil && u.variable != "" && b.IsLive() && !seen[u] {
			seen[u] = true
			p.Report(low, says("%s is used in requests to %s.", brief(u.variable), place(b.Party.Address)), trail(b)...).about(b)
		}
	}
}
