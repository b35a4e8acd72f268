package rules

import (
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:         "LOOKALIKE-NAME",
	Title:      "A package's name imitates a well-known one",
	Category:   finding.CategorySupplyChain,
	Severity:   high,
	Confidence: finding.Likely,
	OwnWords:   true,
	CWE:        1357,
	OWASP:      []string{"MCP04:2025", "AST02", "LLM04:2026"},
	Doc: `
The name of this package, or of one that it depends on, installs or launches, is one typo away from
a well-known name (two, if it is long), or its scope imitates a well-known scope. It is critical
when the registry shows a project under 90 days old (gate.lookalike_days in the policy). A new or
missing project is compared with the 5,000 most popular names; any other with the first 1,000 and
the MCP packages. A well-known name is never reported. A name inside a well-known scope is compared
only with that scope's MCP packages. Names of three letters are not judged. Names of four are judged
only for a new project, and only for a swapped or doubled letter. A registry package's
devDependencies are never installed, and are skipped. In a source tree, a devDependency that differs
by one replaced letter, as tslint does from eslint, is low. It is medium for a remote server whose
host puts a vendor's name under a domain where anyone can rent one.`,
	Risk:  "You may get an impostor in place of the one that you meant.",
	Next:  "Check the spelling against the project's own documentation.",
	Hit:   config(`{"command": "npx", "args": ["@modelcontextprotoco1/server-filesystem@1.0.0"]}`),
	Miss:  config(`{"command": "npx", "args": ["@modelcontextprotocol/server-filesystem@1.0.0"]}`),
	Check: checkLookalikeName,
})

func checkLookalikeName(p *Pass) {
	for _, s := range slices.Concat(p.Servers, p.Remotes) {
		if vendor, poses := fingerprints.PosesAs(text.Host(s.URL.Text)); poses {
			p.Report(medium, says("A server's host bears the name of %s, and is one that anyone can rent.", vendor.Name), at(s.URL.At, "named here"))
		}
	}
	checked := map[string]bool{}
	for _, q := range p.namedPackages() {
		key := string(q.Ecosystem) + fingerprints.NormalName(q.Ecosystem, q.Name)
		if checked[key] || q.Context.Trigger == fact.Mentioned || q.ForContributors && p.Registry != "" {
			continue
		}
		checked[key] = !q.ForContributors
		if p.isAsked(q) {
			checkAskedName(p, p.Reputation)
		} else if original, ok := fingerprints.Imitates(q.Ecosystem, q.Name); ok {
			isOwnTool := q.ForContributors && q.At.File.Audience != fact.ForAgent && fingerprints.IsOtherWord(q.Name, original)
			p.Report(pick(isOwnTool, low, high), looksLike(q.Name, original), at(q.At, "named here"))
		}
	}
}

func checkAskedName(p *Pass, s *fact.Reputation) {
	switch original, ok := p.Terms.Original(s, p.Today); {
	case !ok:
	case IsYounger(s.Created, p.Terms.LookalikeDays, p.Today):
		p.Report(critical, says("%s It first appeared on %s.", looksLike(s.Name, original), day(s.Created)), p.cite("created", "the project's age")...)
	default:
		p.Report(high, looksLike(s.Name, original), p.cite("name", "the registry's record")...)
	}
}

// plainName keeps a manifest's free text out of a message that a model may be shown.
var plainName = text.Lazy(`^@?[\w./-]{1,64}$`)

func looksLike(name, original string) Message {
	if !plainName().MatchString(name) {
		name = "A name"
	}
	return says("%s looks like %s, and is another package.", name, original)
}
