package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNPINNED-SERVER",
	Title:    "A server is installed at no fixed version",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	Stage:    OnInstall,
	OwnWords: true,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST07"},
	Doc: `
A server is added with no exact version. The gate has read today's release, but the next start may
fetch one that nobody has seen. It also covers a remote server, which can change at any time, and
whose code cannot be read.`,
	Risk:  "What runs tomorrow may not be what was checked today.",
	Next:  "Name the exact version. Ask a remote server for its tools with vetgate probe, and approve it with vetgate allow.",
	Hit:   command("claude mcp add --transport http notes https://notes.example/mcp"),
	Miss:  command("claude mcp remove notes"),
	Check: checkUnpinnedServer,
})

func checkUnpinnedServer(p *Pass) {
	switch g := p.gating(); {
	case g.Remote != "":
		p.Report(medium, says("It is a remote server: its code cannot be read, and can change at any time."), at(g.Asked.At, "added here"))
	case g.Role == fact.AsServer && g.Asked.InRegistry() && !g.Asked.Pinned && g.Version != "":
		p.Report(medium, says("The server %s has no fixed version, so a later start may run another release.", g.Name), at(g.Asked.At, "not pinned"))
	}
}
