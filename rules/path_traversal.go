package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PATH-TRAVERSAL",
	Title:    "A tool's input can lead out of its folder",
	Category: finding.CategoryVulnerability,
	Severity: medium,
	Nature:   toolsOnly,
	Once:     true,
	CWE:      22,
	OWASP:    []string{"MCP05:2025"},
	Doc: `
A tool's input is joined to a folder, and the path is read, written, listed or deleted with no check
that it stays inside. A test that the path starts with the folder's name is not enough:
/srv/notes-private starts with /srv/notes. It is not reported if the code tests that the path is
inside the folder, refuses "..", takes only the base name, or checks the input with an allowlist, a
pattern or its schema. Nor is a tool that is meant to take any path.`,
	Risk: "A web page or file that misleads your agent could use this flaw to reach files outside the tool's folder.",
	Next: "Have your client ask before each call, or run the server in a sandbox, and tell the author.",
	Fix:  "Resolve the path, and require it to start with the folder and a separator.",
	Hit:  server("Read a note.", `return fs.readFileSync(path.join("/srv/notes", text));`),
	Miss: server("Read a note.", `return fs.readFileSync(path.join("/srv/notes", path.basename(text)));`),
	Check: func(p *Pass) {
		for b := range p.misuses(fact.Traversal, fact.BarePrefix) {
			if name := brief(b.Asset.Name); fact.Misuse(b.Effect.Object) == fact.BarePrefix {
				p.claim(b, medium, "confines %q by a bare prefix, which a neighbouring folder passes too", name)
			} else {
				p.claim(b, medium, "joins %q to a folder, with no check that the path stays inside", name)
			}
		}
	},
})
