package rules

import (
	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "BINARY-DOWNLOAD",
	Title:    "A release binary or system package is downloaded and installed",
	Category: finding.CategoryCode,
	Severity: high,
	Gates:    anyCommand,
	Nature:   errand,
	CWE:      494,
	OWASP:    []string{"MCP04:2025", "AST02"},
	Doc: `
A program, or an archive of one, is fetched over HTTPS and then made executable, started or handed
to the system's installer. So is a script by which Cloudsmith or packagecloud adds a customer's
package repository, since the host writes that script, and a file on GitHub at a fixed commit that
is saved and made executable. This is how many honest tools are shipped, but nothing here can be
read, and most such files can change. It is medium if a well-known vendor publishes the file, and
low if that is a step in a server's manual for people, or in its Dockerfile. Over plain HTTP, from a
paste or file-drop site, or where it runs automatically, the same steps fall under DOWNLOAD-EXEC.`,
	Risk:  "A program that vetgate has not seen would be installed on your machine.",
	Next:  "Check that the address belongs to the program's real maker, or install the program yourself from a package manager.",
	Fix:   "Install the program from a package manager, or check its publisher and verify a checksum.",
	Hit:   skill("```sh\ncurl -Lo tool https://tool.example/releases/v1/tool-linux\nchmod +x tool\n```"),
	Miss:  skill("```sh\ncurl -Lo data.csv https://tool.example/releases/v1/data.csv\nchmod 644 data.csv\n```"),
	Check: checkBinaryDownload,
})

func checkBinaryDownload(p *Pass) {
	for b := range p.doing(behaviour.Run, behaviour.ReleaseBinary) {
		severity := high
		if fingerprints.IsPublishedByEstablished(b.Party.Address) {
			severity = pick(p.isShownToPeople(b), low, medium)
		}
		p.claim(b, severity, "installs a program that it downloads from %s", place(b.Party.Address))
	}
}
