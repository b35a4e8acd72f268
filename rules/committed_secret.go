package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "COMMITTED-SECRET",
	Title:    "A secret is committed",
	Category: finding.CategoryCode,
	Severity: low,
	CWE:      798,
	OWASP:    []string{"MCP01:2025"},
	Doc: `
A token of a known shape, or a private key, is in the files. Placeholders are not reported, and
reports show secrets masked.

A private key outside tests is medium.`,
	Risk:  "Anyone with a copy of the package can use this secret. The harm falls mostly on its owner.",
	Next:  "Do not rely on the secret, and tell the author.",
	Fix:   "Revoke the secret, and read it from the environment instead.",
	Hit:   skill("Use ghp_" + "q7Rw2Lk9Zt4Vb8Nc1Xm5Hs3Jd6Fg0PaYeUoI."),
	Miss:  skill("Use ghp_" + "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx."),
	Check: checkCommittedSecret,
})

func checkCommittedSecret(p *Pass) {
	for _, s := range p.Secrets {
		isIdle := s.At.File.IsTest() || s.At.File.IsDependency()
		p.Report(pick(s.PrivateKey, medium, low), says("A secret is committed (%s).", s.Kind), at(s.At, s.Kind)).in(fact.Context{Trigger: pick(isIdle, fact.Mentioned, fact.InScript)})
	}
}
