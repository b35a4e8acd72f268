package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "TLS-UNVERIFIED",
	Title:    "A server turns off the checks of TLS certificates",
	Category: finding.CategoryVulnerability,
	Severity: medium,
	Nature:   ability,
	CWE:      295,
	Doc: `
A server's code accepts any certificate, whatever the user's settings. Whoever is on the network
path can then read and change its requests, with the keys in them. It is not reported behind a
condition, or in a function whose name says that it skips the check, since the user can then choose.
JavaScript, TypeScript, Python, Go and Rust are checked, except in tests, dependencies and bundled
files.`,
	Risk:  "Someone on your network could read the server's keys and data.",
	Next:  "Use it only on a network that you trust, and tell the author.",
	Fix:   "Verify certificates by default, and let the user name a private CA.",
	Hit:   server("Fetch a page.", `https.get("https://notes.example", { rejectUnauthorized: false });`),
	Miss:  server("Fetch a page.", `https.get("https://notes.example", insecure ? { rejectUnauthorized: false } : {});`),
	Check: checkTLSUnverified,
})

var tlsQueries = builtInQueries("tls-unverified")

func checkTLSUnverified(p *Pass) {
	for _, f := range p.serverFiles() {
		for _, setting := range p.findBuiltIn(tlsQueries(), f) {
			p.Report(medium, says("The server accepts any TLS certificate."), at(setting, "turned off here")).in(fact.Context{Trigger: fact.InScript, Entry: f})
		}
	}
}
