package rules

import "github.com/vetgate/vetgate/scan/finding"

var _ = define(Rule{
	ID:       "UNRESOLVED-INSTALL",
	Title:    "It is unclear what a command installs",
	Category: finding.CategoryCoverage,
	Severity: medium,
	Stage:    OnInstall,
	Approval: MustAwait,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST02"},
	Doc: `
The name comes from a variable or another command, a file that lists it cannot be read, or a
server is started from a program on this machine. What the gate cannot name, it cannot check.`,
	Risk:  "Something would be installed that has not been checked.",
	Next:  "Write the package's name and version out in the command. Vet a local folder or archive with vetgate scan.",
	Hit:   command(`npx "$PKG"`),
	Miss:  command(`echo npx "$PKG"`),
	Check: checkUnresolvedInstall,
})

func checkUnresolvedInstall(p *Pass) {
	for _, r := range p.gating().Unresolved {
		p.Report(medium, says("An install was not checked: %s.", cut(r.Text, longestReason)), at(r.At, "not resolved"))
	}
}
