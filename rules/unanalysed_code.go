package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNANALYSED-CODE",
	Title:    "Code that runs is in a language that is not analysed",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      20,
	OWASP:    []string{"AST08"},
	Doc: `
The server or the skill runs code in a language other than JavaScript, TypeScript, Python, Go,
Rust, Java, C#, shell and PowerShell, or a Gradle script fetches or evaluates something. That code
got the text rules, but its calls and flows were not followed. It is also reported for a server in
Rust, Java or C# in which no tool was found.`,
	Risk:  "This code would run on your machine, and vetgate cannot tell what it does.",
	Next:  "Read the code yourself.",
	Hit:   script("sort.rb", "puts ARGV.sort"),
	Miss:  script("sort.py", "print(sorted(sys.argv))"),
	Check: checkGaps(fact.NotAnalysed, "%s was not analysed: %s."),
})
