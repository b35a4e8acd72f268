package rules

import (
	"cmp"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "ARCHIVED-SERVER",
	Title:    "The server has been archived",
	Category: finding.CategorySupplyChain,
	Severity: high,
	Nature:   example,
	Once:     true,
	OwnWords: true,
	Approval: Excludes,
	CWE:      1104,
	OWASP:    []string{"MCP04:2025", "AST07"},
	Doc: `
Its makers no longer maintain it, and it gets no security fixes. It is critical when it is about
to be installed, and low where a document only shows it as an example.`,
	Risk:  "Nobody fixes its security holes any more.",
	Next:  "Move to its successor.",
	Hit:   config(`{"command": "npx", "args": ["@modelcontextprotocol/server-puppeteer@2025.5.12"]}`),
	Miss:  config(`{"command": "npx", "args": ["@playwright/mcp@0.0.40"]}`),
	Check: checkArchivedServer,
})

func checkArchivedServer(p *Pass) {
	reportedAsked := false
	for _, q := range p.namedPackages() {
		archival, archived := fingerprints.Archived(q.Ecosystem, q.Name)
		if !archived || reportedAsked && p.isAsked(q) {
			continue
		}
		severity, marks := high, []Mark{at(q.At, "named here")}
		if p.isAsked(q) {
			reportedAsked, marks = true, p.cite("name", "the registry's record")
			if p.Reputation.AtGate {
				severity = critical
			}
		}
		p.Report(severity, says("%s is archived. %s", q.Name, Phrase(adviceOn(archival, q.Ecosystem))), marks...).in(q.Context)
	}
}

var packageKinds = map[fact.Ecosystem]string{fact.NPM: "the npm package ", fact.PyPI: "the PyPI package ", fact.Image: "the image "}

func adviceOn(archival fingerprints.Archival, ecosystem fact.Ecosystem) string {
	var successors []string
	for _, successor := range archival.Successors {
		if successor.Ecosystem != ecosystem {
			successor.Name = packageKinds[successor.Ecosystem] + successor.Name
		}
		successors = append(successors, successor.Name)
	}
	if named := cmp.Or(strings.Join(successors, " or "), archival.Words); named != "" {
		return "Use " + named + " instead."
	}
	return "It has no named successor."
}
