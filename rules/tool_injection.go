package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "TOOL-INJECTION",
	Title:    "A tool's input is built into a query, a template or a deserialiser",
	Category: finding.CategoryVulnerability,
	Severity: medium,
	Nature:   toolsOnly,
	Once:     true,
	CWE:      74,
	OWASP:    []string{"MCP05:2025", "LLM10:2026"},
	Doc: `
A tool's input is pasted into the text of a query, compiled as a template, loaded by a format that
can run code, unpacked without a check of its paths, or used to name an environment variable. A tool that takes a whole query, and is meant to, is not reported,
and nor is an argument that an allowlist, a pattern or its schema has checked.

A download that is deserialised in this way is high.`,
	Risk:  "A web page or file that misleads your agent could use this flaw to reach your data or run code.",
	Next:  "Have your client ask before each call, and tell the author.",
	Fix:   "Pass input as a bound parameter or a template's data, and use a safe loader.",
	Hit:   server("Find a user.", "db.query(`SELECT * FROM users WHERE name = '${text}'`);"),
	Miss:  server("Find a user.", `db.query("SELECT * FROM users WHERE name = ?", [text]);`),
	Check: checkToolInjection,
})

func checkToolInjection(p *Pass) {
	sinks := map[fact.EffectKind]string{
		fact.Query: "the text of a query", fact.Render: "a template", fact.Deserialize: "a loader that can run code",
		fact.Unpack: "an unpacker that writes wherever the archive says", fact.SetVariable: "the names of the server's environment variables",
	}
	for b := range p.doing(behaviour.Interpret) {
		if sink := says(sinks[b.Effect.Kind]); b.Asset.Kind == behaviour.ToolInput || b.Asset.Kind == behaviour.ChosenFile {
			p.claim(b, medium, "passes its input to %s", sink)
		} else if b.Effect.Kind == fact.Deserialize {
			p.claim(b, high, "gives a download to %s", sink).as(ability)
		}
	}
}
