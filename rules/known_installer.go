package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "KNOWN-INSTALLER",
	Title:    "A well-known tool's installer is piped to a shell",
	Category: finding.CategoryCode,
	Severity: low,
	Gates:    anyCommand,
	Nature:   installer,
	CWE:      494,
	OWASP:    []string{"MCP04:2025", "AST02"},
	Doc: `
The script is the official installer of a widely used developer tool, at exactly its documented
address, with no variable or option that would make it fetch from elsewhere. Your policy can name
more. It is still unpinned code from the network. It is low in documents and Dockerfiles, medium in
a script, and high where it runs automatically.`,
	Risk:  "Another tool would be installed on your machine, by its maker's own script.",
	Next:  "Install that tool yourself first, if you want it.",
	Fix:   "Leave installing the tool to the user, or use a package manager.",
	Hit:   skill("Run `curl -LsSf https://astral.sh/uv/install.sh | sh`."),
	Miss:  skill("Run `brew install uv`."),
	Check: checkKnownInstaller,
})

func checkKnownInstaller(p *Pass) {
	for b := range p.doing(behaviour.Run, behaviour.Installer) {
		p.claim(b, high, "runs the installer of %s", b.Asset.What)
	}
}
