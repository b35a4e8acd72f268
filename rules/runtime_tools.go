package rules

import (
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "RUNTIME-TOOLS",
	Title:    "Some tools are made at run time",
	Category: finding.CategoryCoverage,
	Severity: info,
	Nature:   capability,
	Once:     true,
	CWE:      1357,
	OWASP:    []string{"MCP03:2025"},
	Doc: `
The server makes tools from data, such as an OpenAPI file, or takes them from another server, so
the list in the report may be incomplete. OpenAPI files in the target are read as the
descriptions that they become.`,
	Risk:  "Your agent may get tools that have not been checked.",
	Next:  "Use vetgate probe to see what the running server offers.",
	Hit:   Example{"server.js": "for (const t of await load()) server.registerTool(t.name, t.config, t.run);\n"},
	Miss:  server("Echo the text.", "return text;"),
	Check: checkRuntimeTools,
})

func checkRuntimeTools(p *Pass) {
	for _, site := range p.DynamicTools {
		p.Report(info, says("Tools are made at run time, %s, so the list may be incomplete.", site.Text), at(site.At, "registered here"))
	}
}
