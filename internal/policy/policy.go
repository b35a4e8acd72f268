// Package policy holds what the user has decided beforehand: a policy file of
// grades, waivers, approved servers and settings, and a baseline of findings
// already seen. Neither is ever taken from a target. A nil *Policy and a nil
// *Baseline work as empty ones, and both are safe for concurrent use.
package policy

import (
	"slices"
	"time"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Policy is a checked policy file.
type Policy struct {
	// grades and off are keyed by rule ID.
	grades     map[string]finding.Severity
	off        map[string]bool
	waivers    []waiver
	installers []string
	textRules  []*rules.Rule
	allowlist  *Allowlist
	gate       Gate
	guard      Guard
	advisor    Advisor
	source     []byte
}

// Source returns what the policy was parsed from, for another process to parse.
func (p *Policy) Source() []byte {
	if p == nil {
		return nil
	}
	return p.source
}

// Installers lists the URLs of the installer scripts that the user trusts.
func (p *Policy) Installers() []string {
	if p == nil {
		return nil
	}
	return slices.Clone(p.installers)
}

// Rules lists the user's own text rules, but for those that are turned off.
func (p *Policy) Rules() []*rules.Rule {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.textRules), func(r *rules.Rule) bool { return p.off[r.ID] })
}

// Apply regrades, drops and waives the report's own findings, not those of its
// parts. It leaves them worst first, with the waived ones last.
func (p *Policy) Apply(r *finding.Report, today time.Time) {
	if p == nil {
		return
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return p.off[f.Rule] })
	for i := range r.Findings {
		f := &r.Findings[i]
		if grade, ok := p.grades[f.Rule]; ok {
			f.Severity = grade
		}
		f.Waiver = p.waiverFor(r.Target, f, today)
	}
	r.SortFindings()
}
