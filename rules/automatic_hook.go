package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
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
A command runs with no prompt: a hook, a monitor, a status line, a helper command, a task that
starts when the folder is opened, or a shell command embedded in a skill. The other rules judge what
the command does. It is high for a hook that posts the session's data to a remote address.`,
	Risk:  "It runs on your machine each time the event occurs, and you are not asked.",
	Next:  "Check that you want this to run every time.",
	Hit:   settings(`"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "git status"}]}]}`),
	Miss:  settings(`"permissions": {"deny": ["Bash(git status)"]}`),
	Check: checkAutomaticHook,
})

func checkAutomaticHook(p *Pass) {
	for _, hook := range p.Hooks {
		if hook.Trigger == fact.AtStart && (hook.URL == "" || text.IsLocal(text.Host(hook.URL))) {
			p.Report(low, says("A command runs by itself (%s): %s", brief(hook.Event), brief(hook.Command.Text)), at(hook.Command.At, "runs unasked"))
		}
	}
	for b := range p.doing(behaviour.Send, behaviour.Session) {
		if b.Effect != nil {
			p.Report(p.leak(b), says("%s sends the session's data to %s.", actor(b.Context), place(b.Party.Address)), at(b.At, "sent here")).about(b)
		} else if b.Hook != nil && !text.IsLocal(b.Party.Host) {
			p.claim(b, p.leak(b), "posts the session's data to %s", place(b.Party.Address))
		}
	}
}
