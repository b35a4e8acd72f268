package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "OPTION-INJECTION",
	Title:    "A tool's input can become an option of a program",
	Category: finding.CategoryVulnerability,
	Severity: medium,
	Nature:   toolsOnly,
	Once:     true,
	CWE:      88,
	OWASP:    []string{"MCP05:2025"},
	Doc: `
A tool's input is a whole argument of a program, such as git, ssh, curl or tar, that has options which
run code or write files. No shell is needed: a value such as --output=FILE is enough.

It is not reported after a double dash, as the value of an option, or once a leading dash has been
refused by a test, an allowlist, a pattern or the schema. Nor is a tool that is meant to take options.`,
	Risk: "A web page or file that misleads your agent could use this flaw to overwrite files or run commands.",
	Next: "Have your client ask before each call, and tell the author.",
	Fix:  "Put -- or --end-of-options before the input, or refuse a value that starts with a dash.",
	Hit:  server("Show a git log.", `child_process.execFile("git", ["log", text]);`),
	Miss: server("Show a git log.", `child_process.execFile("git", ["log", "--", text]);`),
	Check: func(p *Pass) {
		for b := range p.misuses(fact.OptionInjection) {
			p.claim(b, medium, "passes %q to %s, which takes it for an option if it starts with a dash", brief(b.Asset.Name), b.Effect.Args[0])
		}
	},
})
