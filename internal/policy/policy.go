// Package policy holds what the user has decided beforehand: a policy file of
// grades, waivers, approved servers and settings, and a baseline of findings
// already seen. Neither is ever taken from a target. A nil *Policy and a nil
// *Baseline work as empty ones, and both are safe for concurrent use.
package policy

import (
	"cmp"
	"slices"
	"time"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Policy is a checked policy file.
type Policy struct {
	// grades and off are keyed by rule ID.
	grades       map[string]finding.Severity
	off          map[string]bool
	waivers      []waiver
	rejections   rules.Rejections
	refusals     []refusal
	fingerprints Stored
	installers   []string
	ownRules     []*rules.Rule
	allowlist    *Allowlist
	gate         Gate
	onReview     OnReview
	guard        Guard
	advisor      Advisor
	source       []byte
}

// none stands in for a nil policy.
var none = &Policy{gate: Gate{Terms: rules.DefaultTerms, CacheFor: usualCacheMinutes * time.Minute}}

// Source returns what the policy was parsed from, for another process to parse.
func (p *Policy) Source() []byte { return cmp.Or(p, none).source }

// Installers lists the URLs of the installer scripts that the user trusts.
func (p *Policy) Installers() []string { return slices.Clone(cmp.Or(p, none).installers) }

// Rules lists the user's own rules, but for those that are turned off.
func (p *Policy) Rules() []*rules.Rule {
	return slices.DeleteFunc(slices.Clone(cmp.Or(p, none).ownRules), func(r *rules.Rule) bool { return p.off[r.ID] })
}

// Allowlist returns nil if the policy has none.
func (p *Policy) Allowlist() *Allowlist { return cmp.Or(p, none).allowlist }

// Gate returns the gate's settings, with the defaults filled in.
func (p *Policy) Gate() Gate { return cmp.Or(p, none).gate }

// Guard returns the guard's settings.
func (p *Policy) Guard() Guard { return cmp.Or(p, none).guard }

// Advisor returns the advisor's settings, with the defaults filled in. They are zero if the policy names none.
func (p *Policy) Advisor() Advisor { return cmp.Or(p, none).advisor }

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
