package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "OBFUSCATED-CODE",
	Title:    "Code has been obfuscated",
	Category: finding.CategoryHiding,
	Severity: high,
	CWE:      506,
	OWASP:    []string{"AST08", "MCP04:2025"},
	Doc: `
The file is the output of an obfuscator or a packer, keeps a statement off the screen behind a
long run of blanks, or tells Python to read it in an encoding that turns comments into code. Minified code is not reported: it is read like any other.`,
	Risk:   "Neither you nor vetgate can tell for sure what the code does.",
	Next:   "Do not run it. Ask the author for readable source.",
	Fix:    "Publish readable or merely minified code.",
	Hit:    script("run.py", "# coding: utf-7\nprint(1)"),
	Miss:   script("run.py", "# coding: utf-8\nprint(1)"),
	Opaque: true,
	Check:  checkObfuscatedCode,
})

func checkObfuscatedCode(p *Pass) {
	for _, o := range p.Oddities {
		switch o.Kind {
		case fact.Obfuscated:
			p.Report(high, says("The file has %s.", Phrase(o.Detail)), at(o.At, "obfuscated"))
		case fact.OddEncoding:
			p.Report(high, says("Python is told to read the file as %s, so it may not run as it reads.", o.Detail), at(o.At, "declared here"))
		}
	}
}
