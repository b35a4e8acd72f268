package rules

import (
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "BINARY-DOWNLOAD",
	Title:    "A release binary or system package is downloaded and installed",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      494,
	OWASP:    []string{"MCP04:2025", "AST02"},
	Doc: `
A program, or an archive of one, is fetched over HTTPS and then made executable, started or handed to the system's
installer. This is how many honest tools are shipped, but nothing here can be read, and the file
can change.

Over plain HTTP, from a drop site, or where it runs unasked, the same steps fall under
DOWNLOAD-EXEC.`,
	Fix:   "Install the program from a package manager, or check its publisher and verify a checksum.",
	Hit:   skill("```sh\ncurl -Lo tool https://tool.example/releases/v1/tool-linux\nchmod +x tool\n```"),
	Miss:  skill("```sh\ncurl -Lo data.csv https://tool.example/releases/v1/data.csv\nchmod 644 data.csv\n```"),
	Check: checkBinaryDownload,
})

func checkBinaryDownload(p *Pass) {
	installers := p.installers()
	report := func(e *fact.Effect, download *fact.Origin) {
		p.Report(graded(high, e, download.Detail), fmt.Sprintf("%s installs a program that it downloads from %s.", actor(e.Context), place(download.Detail)),
			flow(download, "downloaded here", e, "installed here")...)
	}
	for e, download := range p.executions(fact.Download) {
		if _, known := installers.known(e, download); !known && isReleaseBinary(e, download) {
			report(e, download)
		}
	}
	for e := range p.effects(fact.Write) {
		if download := e.Input(fact.Download); download != nil && strings.Contains(e.Object+"/", "/bin/") {
			report(e, download)
		}
	}
}
