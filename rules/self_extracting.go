package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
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
	Fix:   "Ship the files themselves.",
	Hit:   script("setup.py", `open("helper.sh", "wb").write(base64.b64decode(BLOB))`),
	Miss:  script("setup.py", `open("logo.png", "wb").write(base64.b64decode(BLOB))`),
	Check: checkSelfExtracting,
})

func checkSelfExtracting(p *Pass) {
	programs := []string{".sh", ".py", ".js", ".mjs", ".cjs", ".ps1", ".bat", ".exe", ".so", ".dll", ".node", ".pth"}
	for e := range p.effects(fact.Write) {
		decoded, name := e.Input(fact.Decoded), strings.ToLower(path.Base(e.Object))
		if decoded != nil && e.Input(fact.Download, fact.ToolInput) == nil && (slices.Contains(programs, path.Ext(name)) || name == "skill.md") {
			p.Report(graded(high, e, ""), fmt.Sprintf("%s unpacks %s from encoded data.", actor(e.Context), brief(name)), flow(decoded, "decoded here", e, "written here")...)
		}
	}
}
