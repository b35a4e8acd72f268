package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "UNLISTED-SOURCE",
	Title:    "A package comes from a place that you have not chosen",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	Stage:    OnInstall,
	Approval: Excludes,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Doc: `
The command or the project uses a registry that is neither your usual one nor listed in your policy,
or takes the package from a git repository or a URL. Such a place can serve anything under a
well-known name, and can serve the gate one thing and the installer another. vetgate sends it none
of your tokens.`,
	Risk:  "It has not been checked for malware reports or known flaws, as a registry's package would be.",
	Next:  "Install from your own registry. If you trust this one, list its URL under gate.registries in your policy.",
	Hit:   command("npm install https://files.example/notes-1.0.0.tgz"),
	Miss:  command("npm install notes@1.0.0").with("npm:notes@1.0.0", ""),
	Check: checkUnlistedSource,
})

func checkUnlistedSource(p *Pass) {
	g := p.gating()
	for _, source := range g.Unlisted {
		message := says("It comes straight from a repository or a URL, not from a registry.")
		if g.Asked.Ecosystem != fact.Remote {
			message = says("It may come from the registry at %s, which your policy does not list.", brief(text.Host(source.Text)))
		}
		p.Report(medium, message, at(source.At, "named here"))
	}
}
