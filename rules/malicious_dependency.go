package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "MALICIOUS-DEPENDENCY",
	Title:    "It would install malware as a dependency",
	Category: finding.CategorySupplyChain,
	Severity: critical,
	Approval: Excludes,
	CWE:      506,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
Its dependency tree, resolved from the registry's records as a fresh install would, holds a
version that an OSV record of malicious code covers. The message gives the path to it.`,
	Risk:  "Installing it also installs the malware.",
	Next:  "Take a version that does not lead to it, or wait until the registry removes it.",
	Hit:   Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "needs: notes-ink@^1.0.0", "npm:notes-ink@1.0.0": "age: 400", "npm:notes-ink@1.1.0": "age: 300", "osv:MAL-2026-1": "affects: npm:notes-ink 1.1.0"},
	Miss:  Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "needs: notes-ink@~1.0.0", "npm:notes-ink@1.0.0": "age: 400", "npm:notes-ink@1.1.0": "age: 300", "osv:MAL-2026-1": "affects: npm:notes-ink 1.1.0"},
	Check: withReputation(checkMaliciousDependency),
})

func checkMaliciousDependency(p *Pass, s *fact.Reputation) {
	for _, a := range s.Malware() {
		if a.Via != nil {
			path := strings.Join(append(slices.Clone(a.Via), affectedBy(a)), " > ")
			p.Report(critical, says("It depends on %s, which is reported as malware (%s): %s.", affectedBy(a), a.ID, path), citeAdvisory(a)...)
		}
	}
}
