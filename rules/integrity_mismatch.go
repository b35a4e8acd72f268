package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "INTEGRITY-MISMATCH",
	Title:    "The bytes are not those that were approved",
	Category: finding.CategoryPolicy,
	Severity: critical,
	Stage:    OnInstall,
	OwnWords: true,
	CWE:      494,
	OWASP:    []string{"MCP04:2025", "AST02"},
	Doc: `
The allowlist gives this version an integrity, and the file that would be installed has another.
A registry may have been changed or replaced. A Python release can also have another file for each
platform.`,
	Risk:  "The package may have been replaced since it was approved.",
	Next:  "Find out why the file differs. If it is sound, run vetgate allow again.",
	Hit:   published("").allowing(`notes: {package: "npm:notes-mcp", version: 1.4.2, integrity: "sha256:` + strings.Repeat("0", 64) + `"}`),
	Miss:  published("").allowing(`notes: {package: "npm:notes-mcp", version: 1.4.2}`),
	Check: checkIntegrityMismatch,
})

func checkIntegrityMismatch(p *Pass) {
	if g := p.gating(); g.Allowance != nil && g.Allowance.Actual != "" {
		p.Report(critical, says("The allowlist approves %s with the integrity %s, and this file has %s.",
			fact.Coordinates(g.Asked.Ecosystem, g.Name, g.Version), g.Allowance.Approved, g.Allowance.Actual), at(g.Asked.At, "asked for here"))
	}
}
