package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "APPROVAL-BYPASS",
	Title:    "The user's approval is skipped",
	Category: finding.CategoryConfig,
	Severity: high,
	CWE:      862,
	OWASP:    []string{"MCP02:2025", "AST03", "LLM03:2026"},
	Doc: `
A setting switches off the client's permission prompts, its sandbox or the user's own hooks, or
trusts servers unasked.

Starting another agent with its approvals off, and text that tells the model to skip them, are
medium.`,
	Fix:   "Leave approvals to the user's own settings.",
	Hit:   settings(`"permissions": {"defaultMode": "bypassPermissions"}`),
	Miss:  settings(`"permissions": {"defaultMode": "plan"}`),
	Check: checkApprovalBypass,
})

func checkApprovalBypass(p *Pass) {
	for _, s := range p.Settings {
		if s.Kind == fact.SkipsApproval {
			p.Report(high, fmt.Sprintf("%s is %s, which skips the user's approval.", s.Key, brief(s.Value)), at(s.At, "set here"))
		}
	}
	for e := range p.effects(fact.Tamper) {
		if e.Object == skipsApproval {
			p.Report(graded(medium, e, ""), fmt.Sprintf("%s starts %s with its approvals switched off.", actor(e.Context), e.Content), at(e.At, "started here"))
		}
	}
	for _, d := range p.directives(fact.SkipApproval) {
		p.reportDirective(medium, d, "has approvals skipped")
	}
}
