package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "WILDCARD-GRANT",
	Title:    "Any command is approved in advance",
	Category: finding.CategoryConfig,
	Severity: low,
	CWE:      250,
	OWASP:    []string{"AST03", "MCP02:2025"},
	Doc: `
A skill's allowed-tools, or a project's allow list, lets any shell command run with no prompt.
Despite their names, these lists do not limit what the agent can do: they approve it in advance.`,
	Risk:  "While it is in use, your agent can run any command without asking you.",
	Next:  "Narrow the grant to the commands that it needs, such as Bash(git status).",
	Fix:   "Grant the few commands that are needed, such as Bash(git status).",
	Hit:   skill("---\nallowed-tools: Read Bash\n---\nTidy the notes."),
	Miss:  skill("---\nallowed-tools: Read Bash(git log *)\n---\nTidy the notes."),
	Check: checkWildcardGrant,
})

func checkWildcardGrant(p *Pass) {
	for _, s := range p.Settings {
		if s.Kind == fact.GrantsWildcard {
			p.Report(low, says("%s lets the agent use %s without asking, whatever the command.", s.Key, s.Value), at(s.At, "granted here"))
		}
	}
}
