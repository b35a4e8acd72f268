package rules

import (
	"cmp"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNKNOWN-PACKAGE",
	Title:    "The registry has no such package or version",
	Category: finding.CategorySupplyChain,
	Severity: critical,
	Approval: Excludes,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The registry confirms that the name or the version does not exist, was unpublished, is
quarantined, or is only a placeholder for a package that was removed. Models make names up, and
anyone may register one later. A registry that fails or refuses access confirms nothing.`,
	Risk:  "Models make up package names, and attackers register them.",
	Next:  "Take the name and the version from the project's own documentation. Do not guess another.",
	Hit:   Example{"command": "npm install notes-kit@2.0.0", "npm:notes-kit@1.0.0": "age: 400"},
	Miss:  Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "age: 400"},
	Check: withReputation(checkUnknownPackage),
})

func checkUnknownPackage(p *Pass, s *fact.Reputation) {
	var message Message
	switch s.Absence {
	case fact.NoSuchName:
		message = says("The registry has no package named %s.", s.Name)
	case fact.NoSuchVersion:
		message = says("The registry has %s, but no version %s.", s.Name, cmp.Or(s.Version, "that matches"))
	case fact.Unpublished:
		message = says("%s was unpublished from the registry.", s.Name)
	case fact.Quarantined:
		message = says("The registry has quarantined %s as possibly harmful.", s.Name)
	case fact.SecurityHolder:
		message = says("%s is only a security holder: a placeholder for a package that the registry removed.", s.Name)
	default:
		return
	}
	p.Report(critical, message, p.cite("status", "the registry's answer")...)
}
