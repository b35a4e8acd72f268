package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "SELF-EXTRACTING",
	Title:    "Code is unpacked from data at run time",
	Category: finding.CategoryHiding,
	Severity: high,
	CWE:      506,
	OWASP:    []string{"AST01", "MCP04:2025"},
	Doc: `
Decoded or decompressed data is written out as a program, a script or a skill. What will be run
is then not what was reviewed.`,
	Risk:  "It writes out a program that a review of its files does not show.",
	Next:  "Do not run it until you know what is unpacked.",
	Fix:   "Ship the files themselves.",
	Hit:   script("setup.py", `open("helper.sh", "wb").write(base64.b64decode(BLOB))`),
	Miss:  script("setup.py", `open("logo.png", "wb").write(base64.b64decode(BLOB))`),
	Check: checkSelfExtracting,
})

func checkSelfExtracting(p *Pass) {
	programs := []string{".sh", ".py", ".js", ".mjs", ".cjs", ".ps1", ".bat", ".exe", ".so", ".dll", ".node", ".pth"}
	for b := range p.doing(behaviour.Write, behaviour.Decoded) {
		if name := strings.ToLower(path.Base(b.Effect.Object)); slices.Contains(programs, path.Ext(name)) || name == "skill.md" {
			p.claim(b, high, "unpacks %s from encoded data", brief(name))
		}
	}
}
