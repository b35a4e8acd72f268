// Package vet is the pipeline behind every entry point: collect the facts, run
// the rules, write up the report, and apply the policy.
package vet

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
)

// A Subject is something to vet, as files.
type Subject struct {
	// Known has the source, and whatever else its origin says of it.
	Known     finding.Target
	Files     fs.FS
	Packaging scan.Packaging
	// Lone is the path in Files of a subject that is one file. The report calls it ".".
	Lone string
	// Apart are the files that its snapshot leaves out.
	Apart []string
	// Reputation is what registries say of it. Files is nil if there is nothing to read.
	Reputation *fact.Reputation
	// ChoosesRegistry, if set, reports whether the project around the file at a path
	// would have a package fetched from another registry than the user's.
	ChoosesRegistry func(path string, r fact.Requirement) bool
}

// A Vetter vets subjects in one way. It is safe for concurrent use.
type Vetter struct {
	Options scan.Options
	Policy  *policy.Policy
	// Former is [policy.Baseline.Former], if a baseline is to be applied to the reports.
	Former policy.Stored
	// Today is when waivers are tested and ages measured.
	Today time.Time
	// Snapshots gives each report one.
	Snapshots bool
	// Fetch, if set, vets a package that a subject launches, for the report's parts.
	Fetch func(ctx context.Context, source string) *finding.Report
	// Declared, if set, looks up the dependencies of a subject that no registry answers for.
	Declared func(context.Context, []fact.Requirement) *fact.Reputation
	// Advise, if set, is given each report of Vet, with its facts, and may add to it.
	Advise func(context.Context, *fact.Target, *finding.Report)
}

// FS vets the files in fsys, with no policy. source is what the report calls them.
func FS(ctx context.Context, source string, fsys fs.FS, options scan.Options) (*finding.Report, error) {
	return Vetter{Options: options}.Vet(ctx, Subject{Known: finding.Target{Source: source}, Files: fsys})
}

// Vet reads a subject and reports on it.
func (v Vetter) Vet(ctx context.Context, s Subject) (*finding.Report, error) {
	target, err := v.Collect(ctx, s)
	if err != nil {
		return nil, err
	}
	if v.Declared != nil && target.Reputation == nil {
		if declared := dependenciesOf(target); declared != nil {
			target.Reputation = v.Declared(ctx, declared)
		}
	}
	report := v.judge(s, target, nil)
	if v.Fetch != nil {
		report.Parts = v.vetLaunched(ctx, s, target)
	}
	for _, part := range report.Parts {
		if t := &report.Target; t.Snapshot != "" {
			t.Snapshot = finding.Hash(t.Snapshot, part.Target.Digest)
		}
	}
	if v.Advise != nil {
		v.Advise(ctx, target, report)
	}
	return report, nil
}

// These take the place of the rule's advice, which is about one part of a target.
const (
	nothingReadRisk = "None of it was read, so vetgate cannot tell whether it is harmless."
	nothingReadNext = "Put right the cause that the message gives, and scan again. Or get a copy of it, and scan that folder or archive."
)

// Unread is the report on something that could not be read at all, and so is not VETTED.
func (v Vetter) Unread(source string, cause error) *finding.Report {
	gap := fact.Gap{Kind: fact.NotRead, At: fact.WholeTarget, Reason: secret.Mask(cause.Error())}
	target := &fact.Target{Delivery: fact.Delivery{Loose: true}, Facts: fact.Facts{Gaps: []fact.Gap{gap}}}
	report := v.judge(Subject{Known: finding.Target{Source: source}}, target, nil)
	report.Target.Digest = ""
	for i := range report.Findings {
		if f := &report.Findings[i]; f.Category == finding.CategoryCoverage {
			f.Risk, f.Next, f.Fix = nothingReadRisk, nothingReadNext, nothingReadNext
		}
	}
	return report
}

// Collect is the first half of Vet, for an entry point that has facts of its own to add.
func (v Vetter) Collect(ctx context.Context, s Subject) (*fact.Target, error) {
	if s.Files == nil {
		return &fact.Target{Delivery: s.Packaging.Delivery, Reputation: s.Reputation}, nil
	}
	options := v.Options
	options.Packaging = s.Packaging
	options.Packaging.Resolved = v.Fetch != nil
	target, err := scan.Collect(ctx, s.Files, options)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", s.Known.Source, err)
	}
	target.Reputation = s.Reputation
	return target, nil
}

// Judge is the second half of Vet. A kind in s.Known stands.
func (v Vetter) Judge(s Subject, target *fact.Target) *finding.Report { return v.judge(s, target, nil) }

func (v Vetter) judge(s Subject, target *fact.Target, gains []rules.Gain) *finding.Report {
	claims := rules.Check(target, rules.Given{
		Trusted: v.Policy.Installers(), Own: v.Policy.Rules(),
		Rejections: v.Policy.Rejections(), Refusals: v.Policy.RefusalsIn(s.Known.Source), Integrity: s.Known.Integrity,
		Gains: gains, Terms: v.Policy.Gate().Terms, Today: v.Today,
	})
	report := &finding.Report{Target: identify(s.Known, target)}
	if v.Snapshots && s.Files != nil {
		report.Target.Snapshot = snapshot(s, target)
	}
	if s.Lone != "" {
		for _, f := range target.Files {
			f.Path = "."
		}
	}
	report.Findings, report.Inventory = findingsOf(target, claims, v.Policy.Fingerprints(), v.Former), inventoryOf(target)
	report.Coverage = coverageOf(target, v.Options.Limits)
	v.Policy.Apply(report, v.Today)
	report = secretsOf(target).MaskReport(report)
	if target.Served != nil {
		report.Cap(finding.High) // a server can answer each caller differently
	}
	report.Fold()
	return report
}
