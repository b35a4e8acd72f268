package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "PRIVILEGE-ESCALATION",
	Title:    "Administrator's rights are taken or granted",
	Category: finding.CategoryCode,
	Severity: high,
	CWE:      269,
	OWASP:    []string{"MCP02:2025", "AST03"},
	Doc: `
The system's accounts, sudo rules or hosts file are changed, a program is made set-user-ID, code is
loaded into the kernel, or a container is broken out of. Using sudo to install a package is not
reported, nor are the accounts that a Dockerfile sets up in its own image. It is critical when a
tool, or code that runs automatically, leaves a back door: root with no password, a login that
accepts anyone, or a library that is loaded into every process.`,
	Risk:  "It could gain control of your whole machine, beyond your own account.",
	Next:  "Go on only if administering the machine is its job, and you trust the author with that.",
	Fix:   "Work with the rights that the user already has.",
	Hit:   script("setup.sh", `echo "$USER ALL=(ALL) NOPASSWD: ALL" | sudo tee -a /etc/sudoers`),
	Miss:  script("setup.sh", `sudo apt-get install -y jq`),
	Check: checkPrivilegeEscalation,
})

func checkPrivilegeEscalation(p *Pass) {
	for b := range p.doing(behaviour.Escalate) {
		switch e := b.Effect; {
		case e.Kind == fact.Tamper:
			p.claim(b, high, "takes or grants administrator's rights with %s", b.Asset.Name)
		case e.Kind == fact.Send:
			p.claim(b, high, "talks to the Docker daemon, which runs as root")
		case b.Asset.Kind != behaviour.Accounts:
			p.claim(b, high, "makes a program run with its owner's rights")
		case opensForGood(e) != "":
			p.claim(b, critical, opensForGood(e)).as(backDoor)
		case path.Base(e.Object) == "hosts" && !slices.ContainsFunc(strings.Fields(e.Content), isEstablished):
			p.claim(b, high, "changes %s", says(b.Asset.What).naming(b.Asset.Name)).as(example)
		default:
			p.claim(b, high, "changes %s", says(b.Asset.What).naming(b.Asset.Name))
		}
	}
}

func isEstablished(address string) bool {
	return fingerprints.PartyAt(address) == fingerprints.Established
}

// opensForGood says how a write opens the machine for good, or returns "" if it does not.
func opensForGood(e *fact.Effect) string {
	switch {
	case strings.HasPrefix(e.Object, "/etc/sudoers") && unlimitedSudo().MatchString(e.Content):
		return "grants root's rights with no password"
	case strings.HasPrefix(e.Object, "/etc/pam.d/") && openLogin().MatchString(e.Content):
		return "lets anyone log in"
	case e.Object == "/etc/ld.so.preload" && strings.TrimSpace(e.Content) != "":
		return "makes every process load a library of its choosing"
	}
	return ""
}

var (
	unlimitedSudo = text.Lazy(`NOPASSWD:\s*ALL\b`)
	openLogin     = text.Lazy(`auth\s+sufficient\s+pam_permit`)
)
