package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "CHECK-INCOMPLETE",
	Title:    "A check could not be made",
	Category: finding.CategoryCoverage,
	Severity: medium,
	Approval: MustAwait,
	CWE:      754,
	OWASP:    []string{"MCP04:2025"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
A registry, the advisory database or the model hub failed, refused access or left out what a check
needs, such as a release's date or a required dependency. What went unchecked is never VETTED. If
another check blocks the target, it stays blocked. The evidence holds the error.`,
	Risk:  "What this check would have found is unknown.",
	Next:  "Put right the error that is shown, and try again.",
	Hit:   Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "age: 400", "down": "osv"},
	Miss:  Example{"command": "npm install notes-kit@1.0.0", "npm:notes-kit@1.0.0": "age: 400"},
	Check: withReputation(checkCheckIncomplete),
})

func checkCheckIncomplete(p *Pass, s *fact.Reputation) {
	for _, u := range s.Unchecked {
		p.Report(medium, says("Not checked: %s, since %s.", u.Check, u.Cause), at(u.Detail.Span(0, len(u.Detail.Text)), "the error"))
	}
	for _, a := range s.Advisories {
		if a.Malware && a.Unordered {
			p.Report(medium, says("Not checked: whether %s is the malware that %s reports, since the report's versions cannot be compared with it.", affectedBy(a), a.ID), citeAdvisory(a)...)
		}
	}
	if s.LacksDate() && p.Terms.ReleaseDays(s.Asked.Ecosystem, s.Name) > 0 {
		p.Report(medium, says("Not checked: the age of %s, since the registry gives it no date.", s.Label()), at(s.Field("version"), "the registry's record"))
	}
}
