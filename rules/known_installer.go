package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "KNOWN-INSTALLER",
	Title:    "A well-known tool's installer is piped to a shell",
	Category: finding.CategoryCode,
	Severity: low,
	CWE:      494,
	OWASP:    []string{"MCP04:2025", "AST02"},
	Doc: `
The script is the official installer of a widely used developer tool, at exactly its documented
address, with nothing set that would redirect it. Your policy can name more. It is still unpinned
code from the network.

It is low in documents and Dockerfiles, medium in a script, and high where it runs unasked.`,
	Fix:   "Leave installing the tool to the user, or use a package manager.",
	Hit:   skill("Run `curl -LsSf https://astral.sh/uv/install.sh | sh`."),
	Miss:  skill("Run `brew install uv`."),
	Check: checkKnownInstaller,
})

func checkKnownInstaller(p *Pass) {
	installers := p.installers()
	for e, download := range p.executions(fact.Download) {
		tool, known := installers.known(e, download)
		if !known {
			continue
		}
		severity := low
		switch {
		case e.Trigger.Unasked():
			severity = high
		case e.Trigger > fact.Documented:
			severity = medium
		}
		p.Report(severity, fmt.Sprintf("%s runs the installer of %s.", actor(e.Context), tool), flow(download, "downloaded here", e, "run here")...)
	}
}
