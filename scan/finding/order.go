package finding

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vetgate/vetgate/scan/fact"
)

// Renumber makes the IDs of evidence unique across the report and its parts.
func (r *Report) Renumber() {
	n := 0
	for _, f := range r.AllFindings() {
		for i := range f.Evidence {
			n++
			f.Evidence[i].ID = "EV-" + strconv.Itoa(n)
		}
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
