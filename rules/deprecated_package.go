package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "DEPRECATED-PACKAGE",
	Title:    "The release is deprecated or yanked",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	Approval: Excludes,
	CWE:      1104,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
Its publisher has deprecated or yanked this release, or archived the project. It is critical for
an MCP server that is about to be installed. A mirror may drop the flag, so its absence proves
nothing.`,
	Risk:  "Its publisher has withdrawn it, so it gets no more fixes.",
	Next:  "Read the notice, and move to the successor or to a maintained release.",
	Hit:   Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "deprecated: Use notes-pad instead."},
	Miss:  Example{"command": "npm install notes-kit@1.1.0", "npm:notes-kit@1.0.0": "deprecated: Please upgrade.", "npm:notes-kit@1.1.0": "age: 300"},
	Check: withReputation(checkDeprecatedPackage),
})

func checkDeprecatedPackage(p *Pass, s *fact.Reputation) {
	if s.Release == nil || !s.Release.Deprecated {
		return
	}
	severity, message := medium, says("%s is deprecated.", s.Label())
	if s.Asked.Ecosystem == fact.PyPI {
		message = says("%s is yanked, or its project is archived.", s.Label())
	}
	if s.AtGate && IsServer(p.Target) {
		severity, message = critical, says("The MCP server %s", message)
	}
	if s.Release.Successor != "" {
		message = message.and("Its notice points to %s.", s.Release.Successor)
	}
	p.Report(severity, message, p.cite("deprecated", "the publisher's notice")...)
}
