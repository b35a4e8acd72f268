package vet

import (
	"context"
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// Diff reports on an upgrade. Its findings, and so its verdict, are about what is new.
func (v Vetter) Diff(ctx context.Context, older, newer Subject) (*finding.Report, error) {
	before, err := v.Collect(ctx, older)
	if err != nil {
		return nil, err
	}
	after, err := v.Collect(ctx, newer)
	if err != nil {
		return nil, err
	}
	changes, gains := compareReaches(before, after)
	old, report := v.judge(older, before, nil), v.judge(newer, after, append(gains, newLaunches(before, after)...))
	report.Diff = &finding.Diff{Old: old.Target, Changes: append(changes, compareInventories(old.Inventory, report.Inventory)...)}

	keepNew(report, old, unchangedFiles(before, after))
	return report, nil
}

// keepNew drops the findings that the older version had too. Notes stay.
func keepNew(report, old *finding.Report, unchanged map[string]bool) {
	had := map[findingKey]bool{}
	for _, f := range old.Unfolded() {
		had[keyOf(f)] = f.Severity > finding.Info
	}
	has := map[findingKey]bool{}
	report.Diff.Kept = report.Drop(func(f finding.Finding) bool {
		has[keyOf(f)] = true
		// What could not be read may hold anything now, unless its bytes are the same.
		// So may what a critical finding acts on, such as a URL that is set on another line.
		return had[keyOf(f)] && f.Basis != finding.Passing && (f.Basis == finding.Quoted && f.Severity < finding.Critical ||
			!slices.ContainsFunc(f.Evidence, func(e finding.Evidence) bool { return !unchanged[e.Path] }))
	})
	for _, f := range old.Findings {
		if had[keyOf(f)] && !has[keyOf(f)] {
			report.Diff.Fixed++
		}
	}
}

type findingKey struct {
	fingerprint string
	severity    finding.Severity
	outside     bool
}

func keyOf(f finding.Finding) findingKey {
	return findingKey{f.Fingerprint, f.Severity, f.Outside}
}

func unchangedFiles(before, after *fact.Target) map[string]bool {
	sums, unchanged := map[string][32]byte{}, map[string]bool{}
	for _, f := range before.Files {
		sums[f.Path] = f.Sum
	}
	for _, f := range after.Files {
		unchanged[f.Path] = f.Kind != fact.Unread && sums[f.Path] == f.Sum
	}
	return unchanged
}
