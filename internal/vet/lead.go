package vet

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// LeadWith makes a place the first evidence of each finding that starts
// elsewhere. What a server says is in no file, and its entry in a config is.
func LeadWith(report *finding.Report, at fact.Span, label string) {
	lead := locator{}.evidence(at, newMasker(&fact.Target{}))
	lead.Label = label
	for i := range report.Findings {
		f := &report.Findings[i]
		if first := f.Evidence[0]; first.Path != lead.Path || first.Line != lead.Line {
			f.Evidence = slices.Insert(f.Evidence, 0, lead)
		}
	}
	report.Renumber()
}
