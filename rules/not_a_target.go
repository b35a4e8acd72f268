package rules

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "NOT-A-TARGET",
	Title:    "This is not an MCP target",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      20,
	Doc: `
The folder holds no server, skill, plugin or client config, so vetgate cannot say what would be
installed. It is also reported when a folder does hold some, but all its critical findings are in
files that none of them uses. It is never reported for a package from a registry.`,
	Risk:  "The verdict says little here, since vetgate cannot tell what would be installed.",
	Next:  "Point the scan at the folder that holds the SKILL.md, the server's package.json or pyproject.toml, or the client's config.",
	Hit:   Example{"notes.md": "Be brief.\n"},
	Miss:  skill("Be brief."),
	Check: checkNotATarget,
})

func checkNotATarget(p *Pass) {
	if len(p.Bundles) == 0 && p.Registry == "" && !p.Loose {
		p.Report(medium, says("This is not an MCP target: it holds no server, skill, plugin or client config."), at(fact.WholeTarget, ""))
	}
}

// noteCriticalOutside explains why the critical claims, once they are graded, do not block: no bundle owns their files.
func (p *Pass) noteCriticalOutside() {
	first := slices.IndexFunc(p.claims, func(c Claim) bool { return c.Severity == critical })
	if first < 0 || len(p.Bundles) == 0 || slices.ContainsFunc(p.claims, func(c Claim) bool { return c.Severity == critical && !c.Outside }) {
		return
	}
	p.rule = Find("NOT-A-TARGET")
	message := says("The critical findings are in files that no server, skill, plugin or config here installs. Those files are not an MCP target, so they do not block.")
	p.Report(medium, message, at(p.claims[first].Marks[0].At.File.Whole(), "")).Outside = true
}
