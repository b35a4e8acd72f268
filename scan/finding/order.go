package finding

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// Add puts findings of another report among r's own, with new IDs for their evidence.
func (r *Report) Add(findings []Finding) {
	clearIDs(findings)
	r.Findings = append(r.Findings, findings...)
	r.SortFindings()
	r.numberNewEvidence()
}

// Cap holds the findings of the report and its parts to a grade. It is for evidence that nobody
// else could confirm, a running server's or a model's, and comes after the policy, which cannot lift it.
func (r *Report) Cap(ceiling Severity) {
	for i := range r.Findings {
		r.Findings[i].Severity = min(r.Findings[i].Severity, ceiling)
	}
	for i := range r.Parts {
		r.Parts[i].Cap(ceiling)
	}
}

// Renumber makes the IDs of evidence unique across the report and its parts.
func (r *Report) Renumber() {
	clearIDs(r.AllFindings())
	r.numberNewEvidence()
}

func clearIDs(findings []Finding) {
	for _, f := range findings {
		for i := range f.Evidence {
			f.Evidence[i].ID = ""
		}
	}
}

// numberNewEvidence leaves the IDs that there are, which may have been cited.
func (r *Report) numberNewEvidence() {
	var unnumbered []*Evidence
	last := 0
	for _, f := range r.AllFindings() {
		for i, e := range f.Evidence {
			n, _ := strconv.Atoi(strings.TrimPrefix(e.ID, "EV-"))
			if last = max(last, n); e.ID == "" {
				unnumbered = append(unnumbered, &f.Evidence[i])
			}
		}
	}
	for i, e := range unnumbered {
		e.ID = "EV-" + strconv.Itoa(last+1+i)
	}
}

// SortFindings puts the worst first, and the waived ones last.
func (r *Report) SortFindings() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(fact.FalseFirst(a.Waiver != nil, b.Waiver != nil), cmp.Compare(b.Severity, a.Severity), fact.FalseFirst(a.Outside, b.Outside))
	})
}

// IsSerious reports whether f stands in the way of VETTED: it is medium or worse, and not waived.
func (f Finding) IsSerious() bool { return f.Severity >= Medium && f.Waiver == nil }

// IsScopeNote reports whether f only says what the verdict does not cover.
func (f Finding) IsScopeNote() bool {
	return f.Category == CategoryCoverage && f.Severity == Info && f.Waiver == nil
}

// RulesOf names, once each, the rules of the serious findings that pass a test.
func RulesOf(findings []Finding, counts func(Finding) bool) (rules []string) {
	for _, f := range findings {
		if f.IsSerious() && counts(f) && !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}
