package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "ENV-NETWORK",
	Title:    "Environment variables are used in requests",
	Category: finding.CategoryCapability,
	Severity: low,
	Once:     true,
	CWE:      200,
	OWASP:    []string{"MCP01:2025"},
	Doc: `
Named variables configure a request or sign it in. Nearly every honest server does this; it is
listed so that you can check where each key goes.`,
	Fix:   "Check that each key goes to the service that issued it.",
	Hit:   server("Fetch notes.", `fetch("https://notes.example", { headers: { Authorization: process.env.NOTES_TOKEN } });`),
	Miss:  server("Fetch notes.", `fetch("https://notes.example");`),
	Check: checkEnvNetwork,
})

func checkEnvNetwork(p *Pass) {
	type use struct {
		variable, party string
		at              fact.Span
	}
	seen := map[use]bool{} // every tool of a server may reach the same request
	for e := range p.requests() {
		party := place(e.Object)
		for _, o := range carried(e) {
			if u := (use{o.Detail, party, e.At}); o.Kind == fact.Variable && o.Detail != "" && e.Trigger > fact.Documented && !seen[u] {
				seen[u] = true
				p.Report(low, fmt.Sprintf("%s is used in requests to %s.", brief(o.Detail), party), flow(o, "read here", e, "used here")...)
			}
		}
	}
}
