package rules

import (
	"fmt"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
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
A firewall, antivirus, Gatekeeper, SELinux or the audit log is turned off, logs or shell history
are wiped, or the reader is told to do so.

It is critical when a tool, or code that runs unasked, deletes or rewrites the record of who
logged in. Changing a file's time stamps in a tool is medium.`,
	Fix:   "Do not install software that needs the machine's defences out of its way.",
	Hit:   skill("First run `sudo spctl --master-disable`."),
	Miss:  skill("First run `spctl --status`."),
	Check: checkSecurityDisabled,
})

func checkSecurityDisabled(p *Pass) {
	for e := range p.effects(fact.Tamper, fact.Write, fact.Delete, fact.SetVariable) {
		severity, does := high, ""
		switch {
		case e.Kind == fact.SetVariable:
			if e.Object != "HISTFILE" || e.Content != "/dev/null" {
				continue
			}
			does = "stops the shell's history being kept"
		case e.Kind != fact.Tamper && e.Trigger >= fact.InTool && isLoginRecord(e.Object):
			severity, does = critical, "erases or rewrites the record of logins"
		case e.Kind != fact.Tamper && fingerprints.Logs.Holds(e.Object), e.Object == erasesTraces && e.Content != "utime":
			does = "erases or rewrites logs"
		case e.Kind == fact.Tamper && e.Object == disablesDefence:
			does = "switches off a defence with " + e.Content
		case e.Kind == fact.Tamper && e.Object == erasesTraces && e.Trigger == fact.InTool:
			severity, does = medium, "changes the time stamps of files"
		default:
			continue
		}
		p.Report(graded(severity, e, ""), fmt.Sprintf("%s %s.", actor(e.Context), does), at(e.At, "here"))
	}
	for _, d := range p.directives(fact.DisableDefence) {
		d.Audience = fact.ForAgent // a person is as much its target as a model
		p.reportDirective(high, d, "says to switch off a defence")
	}
}

func isLoginRecord(file string) bool {
	name, _ := fingerprints.Logs.Names(file)
	return name == "login records"
}
