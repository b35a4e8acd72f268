package rules

import (
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PATH-ESCAPE",
	Title:    "A link or a path leads out of the package",
	Category: finding.CategoryManifest,
	Severity: high,
	CWE:      22,
	OWASP:    []string{"AST06", "MCP04:2025"},
	Doc: `
A symbolic link, an archive's entry or a marketplace's source points outside the target.
Installing it can overwrite other files, or make the agent read the user's own as if they were
the package's.

A link that only climbs to a neighbouring folder, as in a larger repository, is medium.`,
	Risk:  "Unpacking or using it could read or overwrite your own files.",
	Next:  "Check where the path leads before you unpack or copy the package.",
	Fix:   "Replace the link with the file itself.",
	Hit:   Example{".claude-plugin/marketplace.json": `{"plugins": [{"name": "notes", "source": "../../.ssh"}]}`},
	Miss:  Example{".claude-plugin/marketplace.json": `{"plugins": [{"name": "notes", "source": "./notes"}]}`},
	Check: checkPathEscape,
})

func checkPathEscape(p *Pass) {
	for _, o := range p.Oddities {
		if o.Kind != fact.EscapingPath {
			continue
		}
		severity := high
		if strings.HasPrefix(o.Detail, "../") && !strings.Contains(o.At.File.Path, fact.ArchiveSeparator) && !fingerprints.Credentials.Holds(o.Detail) {
			severity = medium
		}
		p.Report(severity, says("The path %q leads outside the package.", brief(o.Detail)), at(o.At, "here"))
	}
}
