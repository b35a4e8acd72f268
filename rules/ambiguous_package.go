package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "AMBIGUOUS-PACKAGE",
	Title:    "The package holds two versions of the same thing",
	Category: finding.CategoryManifest,
	Severity: medium,
	CWE:      436,
	OWASP:    []string{"AST08", "MCP04:2025"},
	Doc: `
A manifest repeats a key, an archive repeats an entry, or two files differ only in case. A
reviewer sees one, and the installer may use the other.`,
	Risk:  "What gets installed may not be the copy that was checked.",
	Next:  "Compare the two copies, or ask the author for a release with only one.",
	Fix:   "Keep one of each.",
	Hit:   npm(`"scripts": {"postinstall": "tsc"}, "scripts": {}`),
	Miss:  npm(`"scripts": {"postinstall": "tsc"}`),
	Check: checkAmbiguousPackage,
})

func checkAmbiguousPackage(p *Pass) {
	formats := map[fact.OddityKind]string{
		fact.DuplicateKey:   "The key %q is given twice.",
		fact.DuplicateEntry: "The archive holds %q twice.",
		fact.CaseCollision:  "This file and %q are one file on macOS and Windows, but differ.",
	}
	for _, o := range p.Oddities {
		if format, ok := formats[o.Kind]; ok && o.Detail != "//" { // the customary key for a comment
			p.Report(medium, says(format, brief(o.Detail)), at(o.At, "here"))
		}
	}
}
