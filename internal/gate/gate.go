// Package gate decides on an install before it runs: what registries say of each
// package, what its bytes hold, and what the user has approved.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/secret"
)

const (
	// mostInstalls keeps one input from ordering downloads without end.
	mostInstalls = 200
	// mostAtOnce is for look-ups, which mostly wait.
	mostAtOnce = 16
)

// A Gate checks plans in one way. It is safe for concurrent use.
type Gate struct {
	Vetter vet.Vetter
	Opener *target.Opener
	Cache  Cache
	// Detached is for a command that a stranger sends: it cannot make the gate
	// contact a registry or a repository of its own choosing.
	Detached bool
	// ForAgent is for a reader that runs what it is offered: a suggestion must be VETTED, and not only better.
	ForAgent bool
	// Blocked, if set, is told of grounds for DO-NOT-INSTALL as soon as they are
	// known, for a caller that cannot wait. Calls may overlap, and may not keep the report.
	Blocked func(*finding.Report)

	// skipsScripts is set in the copy that checks a plan of which it is true.
	skipsScripts bool
}

// These have a slot for each core, since a scan holds its whole package in memory, and a clone its list of files.
var scanning, cloning = sync.OnceValue(slots), sync.OnceValue(slots)

func slots() chan struct{} { return make(chan struct{}, runtime.GOMAXPROCS(0)) }

// Check reports on the plan, with a part for each install.
func (g *Gate) Check(ctx context.Context, plan *planner.Plan) *finding.Report {
	if plan.IsEmpty() {
		return g.judgeInput(plan, nil)
	}
	key := g.keyOf(plan)
	if report := g.Cache.load(key); report != nil {
		return report
	}
	if n := len(plan.Installs); n > mostInstalls {
		capped, why := *plan, fmt.Sprintf("there are %d installs, and only the first %d are checked", n, mostInstalls)
		capped.Installs = plan.Installs[:mostInstalls]
		capped.Unresolved = append(slices.Clip(plan.Unresolved), fact.Remark{At: plan.Installs[mostInstalls].At, Text: why})
		plan = &capped
	}

	g = new(*g)
	g.skipsScripts = skipsScripts(plan)

	var report *finding.Report
	var locked *fact.Reputation
	var batch sync.WaitGroup
	batch.Go(func() {
		if g.Blocked != nil && len(plan.Reported)+len(plan.Lockfiles) > 0 { // their look-up may stall
			g.forewarn(g.judgeInput(plan, nil))
		}
		locked = g.lookUpLocked(ctx, plan)
		report = g.judgeInput(plan, locked)
		g.forewarn(report)
	})
	decisions := parallel.MapAtOnce(mostAtOnce, plan.Installs, func(in planner.Install) *decision {
		d := g.decide(ctx, in)
		d.substitute = g.substitute(ctx, d, plan.Input)
		return d
	})
	decisions = append(decisions, g.narrowed(ctx, decisions)...)
	batch.Wait()

	reusable := locked.IsSettled()
	maySuggest := !g.rulesOutSuggestion(report.Verdict())
	for _, d := range decisions {
		for _, p := range d.parts {
			report.Parts = append(report.Parts, *p.report)
			reusable = reusable && p.reusable
		}
		maySuggest = maySuggest && (d.substitute.Text != "" || !g.rulesOutSuggestion(d.verdict()))
	}
	if maySuggest {
		report.Suggestion = suggestion(plan.Input, decisions)
	}
	report.Renumber()
	if reusable && ctx.Err() == nil {
		g.Cache.store(key, report)
	}
	return report
}

func (g *Gate) forewarn(report *finding.Report) {
	switch {
	case g.Blocked == nil || report.Verdict() != finding.DoNotInstall:
	case report.Target.Kind == "command":
		g.Blocked(report)
	default:
		g.Blocked(&finding.Report{Target: finding.Target{Kind: "command"}, Parts: []finding.Report{*report}})
	}
}

func (g *Gate) lookUpLocked(ctx context.Context, plan *planner.Plan) *fact.Reputation {
	locked := slices.Clone(plan.Reported)
	for _, lockfile := range plan.Lockfiles {
		locked = append(locked, lockfile.Packages...)
	}
	if len(locked) == 0 {
		return nil
	}
	reputation := g.Opener.Lookup.Locked(ctx, locked)
	for _, lockfile := range plan.Lockfiles {
		if lockfile.MayBePartial && len(g.unlistedIn(plan)) == 0 {
			q := supply.Query{Choice: lockfile.Choice, MetadataOnly: g.Opener.MetadataOnly}
			for _, source := range lockfile.Sources {
				q.Index, q.Indexes = cmp.Or(q.Index, source.Index.Text), append(q.Indexes, source.Index.Text)
			}
			g.Opener.Lookup.LeftOut(ctx, reputation, q, lockfile.Packages)
		}
	}
	return reputation
}

// narrowed decides again on each Python package that another one of the same command holds to a release that was not vetted.
func (g *Gate) narrowed(ctx context.Context, decisions []*decision) []*decision {
	type release struct {
		command       *registry.Choice
		name, version string
	}
	named, vetted := map[release]*decision{}, map[release]bool{}
	for _, d := range decisions {
		for _, p := range d.parts {
			if d.Ecosystem == fact.PyPI && d.Choice != nil && !d.Pinned {
				named[release{d.Choice, p.report.Target.Name, ""}] = d
				vetted[release{d.Choice, p.report.Target.Name, p.report.Target.Version}] = true
			}
		}
	}
	var others []planner.Install
	for _, d := range decisions {
		for _, needed := range cmp.Or(d.parts[0].reputation, new(fact.Reputation)).Parts {
			key := release{d.Choice, needed.Name, needed.Version}
			if other := named[release{d.Choice, needed.Name, ""}]; other != nil && !vetted[key] && len(others) < mostInstalls {
				in := other.Install
				in.Version, in.Pinned, vetted[key] = needed.Version, true, true
				others = append(others, in)
			}
		}
	}
	return parallel.MapAtOnce(mostAtOnce, others, func(in planner.Install) *decision { return g.decide(ctx, in) })
}

// judgeInput reports on what the command or the file does by itself.
func (g *Gate) judgeInput(plan *planner.Plan, locked *fact.Reputation) *finding.Report {
	input := &fact.Target{Files: []*fact.File{plan.Input}, Reputation: locked, Gating: &fact.Gating{Role: fact.AsCommand, Unresolved: plan.Unresolved, Unchecked: plan.Unchecked, Unlisted: g.unlistedIn(plan)}}
	input.Effects, input.Servers, input.Settings = plan.Effects, plan.Servers, plan.Settings
	for _, in := range plan.Installs {
		if in.Ecosystem != "" {
			in.Context.Trigger = fact.AtInstall // lists it among the dependencies
			input.Requirements = append(input.Requirements, in.Requirement)
		}
	}
	known := finding.Target{Kind: "command", Source: secret.MaskCommand(strings.TrimSpace(plan.Input.Text))}
	if !isCommand(plan.Input) {
		known.Source, known.Name = plan.Input.Source, plan.Input.Path
	}
	report := g.Vetter.Judge(vet.Subject{Known: known}, input)
	stamp(report, input, plan.Input.Source, g.Vetter.Today)
	return report
}

func isCommand(input *fact.File) bool { return input.Path == "." }
