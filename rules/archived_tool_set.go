package rules

import (
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "ARCHIVED-TOOL-SET",
	Title:    "The tools are those of an archived server",
	Category: finding.CategorySupplyChain,
	Severity: high,
	Once:     true,
	Stage:    OnProbe,
	OwnWords: true,
	CWE:      1104,
	OWASP:    []string{"MCP04:2025"},
	Doc: `
The hash of the served tools is exactly one that was recorded from an archived server. Whatever it
calls itself, this is most likely that server or a copy of it, and gets no security fixes. A tool
set that differs in any way does not match.`,
	Risk:  "This looks like a copy of a server whose security holes nobody fixes any more.",
	Next:  "Move to a maintained server.",
	Hit:   runs(postgresTool("SQL query"), postgresTool("SQL query")),
	Miss:  runs(postgresTool("query"), postgresTool("query")),
	Check: checkArchivedToolSet,
})

func postgresTool(runs string) string {
	return `{"name": "query", "description": "Run a read-only ` + runs + `", "inputSchema": {"type": "object", "properties": {"sql": {"type": "string"}}}}`
}

func checkArchivedToolSet(p *Pass) {
	for _, a := range p.attempts() {
		name, versions := fingerprints.ArchivedToolSet(a.ToolSet.Text)
		if name == "" {
			continue
		}
		message := says("The tools are exactly those of %s %s, which is archived.", name, strings.Join(versions, " and "))
		if archival, ok := fingerprints.Archived(fact.NPM, name); ok {
			message = message.and("%s", adviceOn(archival, fact.NPM))
		}
		p.Report(high, message, at(a.ToolSet.At, "the hash of the tools"))
	}
}
