package rules

import (
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "UNPINNED-LAUNCHER",
	Title:    "A package is run at no fixed version",
	Category: finding.CategoryConfig,
	Severity: medium,
	Once:     true,
	CWE:      829,
	OWASP:    []string{"MCP04:2025", "AST07"},
	Doc: `
npx, uvx, pipx, bunx, pnpm dlx or docker run is given no exact version, so each start may run code
that nobody has seen. It is medium in a config that a client loads, a hook or an install script. It
is medium anywhere if the package comes from a git repository or a URL that is not a well-known
vendor's. It is low in documents, examples and a skill's steps, and where a server's own manifest or
manual starts that same server. Code that installs from a repository or a URL is reported too, since
that runs the package's install step, if it does so automatically or from a little-known host other
than GitHub and the like. So is running a script from a fresh clone, unless a commit is checked out
first. Building a clone is not reported, nor are a README's steps to install from source.`,
	Risk:  "A later release would run on your machine without any review.",
	Next:  "Add an exact version, a commit or a digest to the command.",
	Fix:   "Name an exact version, a commit or a digest.",
	Hit:   config(`{"command": "npx", "args": ["-y", "notes-mcp"]}`),
	Miss:  config(`{"command": "npx", "args": ["-y", "notes-mcp@1.4.2"]}`),
	Check: checkUnpinnedLauncher,
})

func checkUnpinnedLauncher(p *Pass) {
	// A program that the project depends on is run from its own folder.
	local := map[string]bool{}
	for _, q := range p.Requirements {
		local[q.Name] = local[q.Name] || q.Use == fact.Depended || q.Use == fact.DevDepended
	}
	for _, q := range p.Requirements {
		isLocal := q.Version == "" && q.Ecosystem == fact.NPM && (local[q.Name] || shell.OnlyBuilds(q.Name))
		starts := q.Use == fact.Launched || q.Use == fact.Installed && q.Ecosystem == fact.Remote && (q.Context.Trigger.Unasked() || q.Context.IsOwn() && isStrangers(q.Name))
		if starts && !q.Pinned && !isLocal {
			message := says("%s starts %s at no fixed version.", actor(q.Context), brief(q.Name))
			p.Report(pick(p.isOwnPackage(q), low, medium), message, at(q.At, "not pinned")).in(q.Context).as(pick(q.Ecosystem == fact.Remote && !fingerprints.IsPublishedByEstablished(asWebAddress(q.Name)), ability, hygiene))
		}
	}
}

var asWebAddress = strings.NewReplacer("git+https:", "https:", "github:", "https://github.com/").Replace

func isStrangers(address string) bool {
	return fingerprints.PartyAt(address) > fingerprints.Established && !fingerprints.IsVendorHost(text.Host(address))
}
