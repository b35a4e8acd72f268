package rules

import (
	"slices"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Claim is a finding before its places are turned into evidence.
type Claim struct {
	Rule     *Rule
	Severity finding.Severity
	Message  string
	// Marks lead with the place to look first.
	Marks []Mark
}

// A Mark is a labelled place. Step is its position in a data flow, if it is in one.
type Mark struct {
	At    fact.Span
	Label string
	Step  int
	// Flow is set on the mark that leads the evidence of a data flow.
	Flow fact.Flow
}

// Given is what the rules are told besides the facts of the target.
type Given struct {
	// Trusted lists the URLs of the installers that the user trusts.
	Trusted []string
	// Own are the user's own rules.
	Own []*Rule
	// Gains are what the target can reach that its older version could not.
	Gains []Gain
	Terms Terms
	// Today is when ages are measured.
	Today time.Time
}

// A Pass is one rule's look at one target.
type Pass struct {
	*fact.Target
	Given
	rule   *Rule
	claims []Claim
}

// Report makes a claim. Holes in the message are shown as ellipses.
func (p *Pass) Report(severity finding.Severity, message string, marks ...Mark) {
	p.claims = append(p.claims, Claim{p.rule, severity, fact.Show(message), marks})
}

func at(span fact.Span, label string) Mark { return Mark{At: span, Label: label} }

// Check runs every rule over the target.
func Check(target *fact.Target, given Given) []Claim {
	var claims []Claim
	for _, rule := range slices.Concat(all, given.Own) {
		p := &Pass{Target: target, Given: given, rule: rule}
		rule.Check(p)
		claims = append(claims, p.claims...)
	}
	return inScope(target, claims)
}

// gating is empty away from the gate.
func (p *Pass) gating() fact.Gating {
	if p.Gating == nil {
		return fact.Gating{}
	}
	return *p.Gating
}

// attempts returns the runs of a probe, if the target is one.
func (p *Pass) attempts() []fact.Attempt {
	if p.Served == nil {
		return nil
	}
	return p.Served.Attempts
}
