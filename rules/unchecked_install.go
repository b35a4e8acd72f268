package rules

import "github.com/vetgate/vetgate/scan/finding"

var _ = define(Rule{
	ID:       "UNCHECKED-INSTALL",
	Title:    "An install passes with few checks or none",
	Category: finding.CategoryCoverage,
	Severity: info,
	Stage:    OnInstall,
	CWE:      1357,
	OWASP:    []string{"MCP04:2025"},
	Doc: `
The gate does not download or read the packages of this installer. For cargo, go, gem, composer and
dotnet, it only looks the package up in OSV's malware reports. A distribution's own packages, as
from apt, brew or conda, are not checked at all.`,
	Risk:  "A package that nobody has reported yet would pass.",
	Next:  "Check the name's spelling, and that you know its publisher.",
	Hit:   command("sudo apt-get install -y jq"),
	Miss:  command("sudo apt-get update"),
	Check: checkUncheckedInstall,
})

func checkUncheckedInstall(p *Pass) {
	for _, r := range p.gating().Unchecked {
		p.Report(info, says("%s.", cut(r.Text, longestReason)), at(r.At, "installed here"))
	}
}
