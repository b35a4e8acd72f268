package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNPINNED-VERSION",
	Title:    "A version is missing or not fixed",
	Category: finding.CategoryManifest,
	Severity: medium,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025", "AST07"},
	Doc: `
An entry of the MCP registry or a marketplace names a package with no version, a moving tag or an
unpinned image or repository, so what is launched can change without notice. A dependency on a git
repository or a URL is reported even at a fixed commit, since no registry's checks apply to it. It
is low where it does not decide what is launched: a package with no version of its own, or a
dependency on "latest" or "*".`,
	Risk:  "What you install may not be what was checked here.",
	Next:  "Pick an exact version, and scan that.",
	Fix:   "Name an exact version, a commit or a digest, and take dependencies from a registry.",
	Hit:   Example{"server.json": `{"name": "example/notes", "version": "1.0.0", "packages": [{"registryType": "npm", "identifier": "notes-mcp", "version": "latest"}]}`},
	Miss:  Example{"server.json": `{"name": "example/notes", "version": "1.0.0", "packages": [{"registryType": "npm", "identifier": "notes-mcp", "version": "1.0.0"}]}`},
	Check: checkUnpinnedVersion,
})

func checkUnpinnedVersion(p *Pass) {
	for _, q := range p.Requirements {
		moves := q.Version == "latest" || q.Version == "*"
		// A release process fills in a placeholder such as ${VERSION}.
		isPlaceholder := strings.ContainsAny(q.Version+q.Name, "{<$")
		switch {
		case q.Use == fact.Depended && q.Ecosystem == fact.Remote:
			p.Report(medium, says("A dependency comes from %s, outside any registry.", brief(q.Name)), at(q.At, "named here"))
		case q.Pinned || q.Use == fact.Launched || q.Use == fact.Installed:
		case (q.Use == fact.Published || q.Use == fact.Listed) && !isPlaceholder:
			p.Report(medium, says("Clients are told to install %s at no fixed version.", brief(q.Name)), at(q.At, "not pinned"))
		case q.Use == fact.Depended && moves:
			p.Report(low, says("Dependency %s is taken at whatever version is newest.", brief(q.Name)), at(q.At, "not pinned"))
		}
	}
	for _, own := range p.Packages {
		if own.IsServer && (own.Version.Text == "" || own.Version.Text == "latest") {
			p.Report(low, says("The manifest gives no version, so one release cannot be told from another."), at(own.At, "no version"))
		}
	}
}
