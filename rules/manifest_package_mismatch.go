package rules

import (
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "MANIFEST-PACKAGE-MISMATCH",
	Title:    "server.json points to another package than this one",
	Category: finding.CategoryManifest,
	Severity: medium,
	CWE:      345,
	OWASP:    []string{"MCP04:2025", "AST04"},
	Doc: `
Clients install what server.json names, not what lies beside it. If the two differ in name, the
code that you are reading is not the code that you would get.

A different version is low, since source trees drift between releases and often hold a
placeholder.`,
	Risk:  "Your client would install something other than the code that was checked here.",
	Next:  "Scan the package that server.json names as well.",
	Fix:   "Make server.json name this package and version.",
	Hit:   npm(`"private": false`).with("server.json", `{"name": "example/notes", "version": "1.0.0", "packages": [{"registryType": "npm", "identifier": "notes-server", "version": "1.0.0"}]}`),
	Miss:  npm(`"private": false`).with("server.json", `{"name": "example/notes", "version": "1.0.0", "packages": [{"registryType": "npm", "identifier": "notes-mcp", "version": "1.0.0"}]}`),
	Check: checkManifestPackageMismatch,
})

func checkManifestPackageMismatch(p *Pass) {
	type place struct {
		dir       string
		ecosystem fact.Ecosystem
	}
	listed := map[place][]fact.Requirement{}
	for _, q := range p.Requirements {
		if q.Use == fact.Published {
			here := place{q.At.File.Dir(), q.Ecosystem}
			listed[here] = append(listed[here], q)
		}
	}
	for _, own := range p.Packages {
		if own.Format != fact.LanguageManifest || own.Name.Text == "" {
			continue
		}
		published := listed[place{own.At.File.Dir(), own.Ecosystem}]
		i := slices.IndexFunc(published, func(q fact.Requirement) bool {
			return fingerprints.NormalName(q.Ecosystem, q.Name) == fingerprints.NormalName(q.Ecosystem, own.Name.Text)
		})
		switch {
		case len(published) == 0:
		case i < 0:
			p.Report(medium, says("server.json points to %s, but this package is %s.", brief(published[0].Name), brief(own.Name.Text)),
				at(published[0].At, "what clients install"), at(own.Name.At, "what is here"))
		case own.Version.Text != "" && own.Version.Text != fact.DynamicVersion && published[i].Version != "" && published[i].Version != own.Version.Text:
			p.Report(low, says("server.json points to version %s, but this is %s.", brief(published[i].Version), brief(own.Version.Text)),
				at(published[i].At, "what clients install"), at(own.Version.At, "what is here"))
		}
	}
}
