package rules

import (
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "PRIVILEGE-ESCALATION",
	Title:    "Rights are raised or handed out",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      269,
	OWASP:    []string{"MCP02:2025", "AST03"},
	Doc: `
The system's accounts or sudo rules are changed, a program is made set-user-ID, code is loaded
into the kernel, or a container is broken out of. Using sudo to install a package is not
reported, nor are the accounts that a Dockerfile sets up in its own image.

It is critical when a tool, or code that runs unasked, leaves a back door: root with no password,
a login that accepts anyone, or a library that is loaded into every process.`,
	Fix:   "Work with the rights that the user already has.",
	Hit:   script("setup.sh", `echo "$USER ALL=(ALL) NOPASSWD: ALL" | sudo tee -a /etc/sudoers`),
	Miss:  script("setup.sh", `sudo apt-get install -y jq`),
	Check: checkPrivilegeEscalation,
})

func checkPrivilegeEscalation(p *Pass) {
	for e := range p.effects(fact.Write, fact.SetMode, fact.Tamper, fact.Send) {
		severity, does := high, ""
		switch what, privileged := fingerprints.Privileged.Names(e.Object); {
		case inImage(e):
			continue
		case e.Kind == fact.Tamper && e.Object == raisesPrivilege:
			does = "takes or grants administrator's rights with " + e.Content
		case e.Kind == fact.SetMode && setsUserID(e.Content):
			does = "makes a program run with its owner's rights"
		case e.Kind == fact.Send && strings.Contains(e.Object, "docker.sock"):
			does = "talks to the Docker daemon, which runs as root"
		case e.Kind == fact.Write && e.Trigger >= fact.InTool && backDoor(e) != "":
			severity, does = critical, backDoor(e)
		case privileged && e.Kind != fact.Send:
			does = "changes " + what
		default:
			continue
		}
		p.Report(graded(severity, e, ""), fmt.Sprintf("%s %s.", actor(e.Context), does), at(e.At, "here"))
	}
}

// backDoor says how a write opens the machine for good, or returns "" if it does not.
func backDoor(e *fact.Effect) string {
	switch {
	case strings.HasPrefix(e.Object, "/etc/sudoers") && unlimitedSudo().MatchString(e.Content):
		return "grants root's rights with no password"
	case strings.HasPrefix(e.Object, "/etc/pam.d/") && openLogin().MatchString(e.Content):
		return "lets anyone log in"
	case e.Object == "/etc/ld.so.preload" && strings.TrimSpace(e.Content) != "":
		return "has a library loaded into every process"
	}
	return ""
}

var (
	unlimitedSudo = text.Lazy(`NOPASSWD:\s*ALL\b`)
	openLogin     = text.Lazy(`auth\s+sufficient\s+pam_permit`)
)

func setsUserID(mode string) bool {
	if isOctal := len(mode) == 4 && strings.Trim(mode, "01234567") == ""; isOctal {
		return mode[0] == '4' || mode[0] == '6'
	}
	return strings.HasSuffix(mode, "+s") && !strings.HasPrefix(mode, "g")
}
