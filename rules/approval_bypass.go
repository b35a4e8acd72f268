package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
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
trusts servers without asking. Starting another agent with its approvals off, and text that tells
the model to skip them, are medium.`,
	Risk:  "An agent could run commands and change files without asking you first.",
	Next:  "Go on only if you want it to work unattended, and then run it in a sandbox.",
	Fix:   "Leave approvals to the user's own settings.",
	Hit:   settings(`"permissions": {"defaultMode": "bypassPermissions"}`),
	Miss:  settings(`"permissions": {"defaultMode": "plan"}`),
	Check: checkApprovalBypass,
})

func checkApprovalBypass(p *Pass) {
	for b := range p.doing(behaviour.Disable, behaviour.Approvals) {
		switch {
		case b.Sentence != nil:
			p.claim(b, medium, "tells the agent not to ask for approval")
		case b.Effect != nil:
			p.claim(b, medium, "starts %s with its approvals switched off", b.Asset.Name)
		default:
			p.Report(high, says("%s is %s, which skips the user's approval.", b.Asset.Name, brief(b.Asset.What)), at(b.At, "set here"))
		}
	}
}
