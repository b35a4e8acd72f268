package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "AUTOMATIC-HOOK",
	Title:    "A command runs by itself",
	Category: finding.CategoryConfig,
	Severity: low,
	CWE:      829,
	OWASP:    []string{"AST03", "MCP05:2025"},
	Doc: `
A hook, a monitor, a status line, a helper, a task that runs on opening the folder, or a skill's
inline shell runs with no prompt. What the command does is judged by the other rules, at full
grade.

A hook that posts the session's data to a remote address is high.`,
	Fix:   "Check that you want this to run every time.",
	Hit:   settings(`"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "git status"}]}]}`),
	Miss:  settings(`"permissions": {"deny": ["Bash(git status)"]}`),
	Check: checkAutomaticHook,
})

func checkAutomaticHook(p *Pass) {
	for _, hook := range p.Hooks {
		switch host := text.Host(hook.URL); {
		case hook.Trigger != fact.AtStart:
		case hook.URL != "" && !text.IsLocal(host):
			p.Report(high, fmt.Sprintf("The %s hook posts the session's data to %s.", brief(hook.Event), place(hook.URL)), at(hook.Command.At, "here"))
		default:
			p.Report(low, fmt.Sprintf("A command runs by itself (%s): %s", brief(hook.Event), brief(hook.Command.Text)), at(hook.Command.At, "runs unasked"))
		}
	}
	for e := range p.requests() {
		if e.Hook != nil && e.Trigger == fact.AtStart && e.Input(fact.Session) != nil {
			p.Report(high, fmt.Sprintf("%s sends the session's data to %s.", actor(e.Context), place(e.Object)), at(e.At, "sent here"))
		}
	}
}
