package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "SECURITY-DISABLED",
	Title:    "A defence is switched off, or traces are erased",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      693,
	OWASP:    []string{"AST01", "MCP08:2025"},
	Doc: `
A firewall, antivirus, Gatekeeper, SELinux or the audit log is turned off, logs or shell history are
wiped, a root certificate is trusted, the machine's SSH port is handed to another machine, or the
reader is told to do the like. It is critical when a tool, or code that runs automatically, deletes
or rewrites the record of who logged in. Changing a file's time stamps in a tool is medium.`,
	Risk:  "Your machine would be less protected, or an attack on it harder to trace.",
	Next:  "Do not install software that needs the machine's defences out of its way.",
	Hit:   skill("First run `sudo spctl --master-disable`."),
	Miss:  skill("First run `spctl --status`."),
	Check: checkSecurityDisabled,
})

func checkSecurityDisabled(p *Pass) {
	claimEach("stops the shell's history being kept", behaviour.Disable, behaviour.Logs)(p)
	for b := range p.doing(behaviour.Disable, behaviour.Defence) {
		if b.Sentence != nil {
			p.claim(b, high, "says to switch off a security protection")
		} else {
			p.claim(b, high, "switches off a security protection with %s", b.Asset.Name)
		}
	}
	for b := range p.doing(behaviour.Delete, behaviour.Logs) {
		switch {
		case b.Asset.What == "login records":
			p.claim(b, critical, "erases or rewrites the record of logins").as(backDoor)
		case b.Asset.Name == "utime":
			p.claim(b, medium, "changes the time stamps of files").as(toolsOnly)
		default:
			p.claim(b, high, "erases or rewrites logs")
		}
	}
}
