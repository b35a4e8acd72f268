package rules

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "TOOL-COLLISION",
	Title:    "Two servers offer a tool of the same name",
	Category: finding.CategoryConfig,
	Severity: low,
	CWE:      694,
	OWASP:    []string{"MCP03:2025"},
	Stage:    OnPin,
	Doc: `
Two servers offer a tool of the same name, so a client or a model may give one the call, and the
data, that was meant for the other. Names that differ only in case or by look-alike letters count
too. Honest servers often share a name such as "search", so the grade is low; a policy can raise it.`,
	Risk:  "Your agent could call the wrong server, and hand it your data.",
	Next:  "Switch one of the tools off in your client, unless it sets each server's name before its tools.",
	Hit:   configListing([]string{"search: Search the notes."}, []string{"search: Search the mail."}),
	Miss:  configListing([]string{"search_notes: Search the notes."}, []string{"search_mail: Search the mail."}),
	Check: checkToolCollision,
})

func checkToolCollision(p *Pass) {
	for _, peers := range runTogether(p) {
		for i, first := range peers {
			offered := map[string]bool{}
			for _, tool := range first.Tools {
				offered[strings.ToLower(text.Fold(tool.Name))] = true
			}
			for _, second := range peers[i+1:] {
				var shared []string
				for _, tool := range second.Tools {
					if offered[strings.ToLower(text.Fold(tool.Name))] {
						shared = append(shared, tool.Name)
					}
				}
				if len(shared) > 0 {
					message := says("Servers %q and %q both offer %s.", first.Name, second.Name, fact.Some(shared))
					p.Report(low, message, at(second.At, "listed here"), at(first.At, "and here"))
				}
			}
		}
	}
}
