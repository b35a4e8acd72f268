package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
)

// A decision is what the gate makes of one install.
type decision struct {
	planner.Install
	// parts has one for each registry that could supply it, then one for each server that it wraps. It is never empty.
	parts []part
	// substitute is the text to write instead of what is at its place, if there is any.
	substitute fact.Snippet
}

type part struct {
	report     *finding.Report
	reputation *fact.Reputation
	// reusable is set if the same answer may be given again for a while.
	reusable bool
	// wraps are the dependencies to read, since they may be servers.
	wraps []fact.Part
	// servers are the packages that a bundle starts.
	servers []planner.Install
}

func (d *decision) findings() (all []finding.Finding) {
	for _, p := range d.parts {
		all = append(all, p.report.Findings...)
	}
	return all
}

func (d *decision) verdict() finding.Verdict { return finding.Decide(d.findings()) }

func (d *decision) score() int { return finding.Score(d.findings()) }

func (d *decision) has(rule string) bool {
	return slices.ContainsFunc(d.findings(), func(f finding.Finding) bool { return f.Rule == rule && f.Waiver == nil })
}

func (g *Gate) decide(ctx context.Context, in planner.Install) *decision {
	ctx, end := remote.Job(ctx)
	defer end()
	gating := fact.Gating{Asked: in.Requirement, Remote: in.URL}
	var found []*target.Opened
	d := &decision{Install: in}
	switch {
	case in.Bundle != nil && in.Bundle.Kind != planner.Package:
		d.parts = g.bundleParts(ctx, in)
	case in.Ecosystem == "":
		found = append(found, addedServer(in, &gating))
	case in.Ecosystem == fact.Remote:
		cloning() <- struct{}{}
		defer func() { <-cloning() }()
		found = append(found, g.openRemote(ctx, in, &gating))
	default:
		found = g.openInRegistries(ctx, in, &gating)
	}
	d.parts = append(d.parts, parallel.MapAtOnce(mostAtOnce, found, func(opened *target.Opened) part {
		defer opened.Close()
		g.forewarnOf(ctx, in, opened.Subject, gating)
		judged := g.judge(ctx, in, opened, gating)
		g.forewarn(judged.report)
		return judged
	})...)
	for _, p := range d.parts {
		d.parts = slices.Concat(d.parts, g.unwrap(ctx, in, p), g.serverParts(ctx, p))
	}
	return d
}

// forewarnOf judges a package by what is said of it, before its files are read.
func (g *Gate) forewarnOf(ctx context.Context, in planner.Install, s vet.Subject, gating fact.Gating) {
	if g.Blocked == nil || s.Reputation == nil || !in.InRegistry() {
		return
	}
	s.Files, s.Packaging.Loose = nil, true
	g.forewarn(g.judge(ctx, in, &target.Opened{Subject: s}, gating).report)
}

func (g *Gate) judge(ctx context.Context, in planner.Install, opened *target.Opened, gating fact.Gating) part {
	if opened.Files != nil {
		scanning() <- struct{}{}
		defer func() { <-scanning() }()
	}
	opened.Packaging.Loaded = in.Bundle != nil
	facts, err := g.Vetter.Collect(ctx, opened.Subject)
	if err != nil {
		gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: "its files could not be read: " + err.Error()})
		opened.Files, opened.Packaging.Loose = nil, true
		facts, _ = g.Vetter.Collect(ctx, opened.Subject) // with no files, nothing can fail
	}
	gating.Name, gating.Version, gating.Role = opened.Known.Name, opened.Known.Version, roleOf(in, facts)
	noteOtherProgram(in, facts, &gating)
	approval := g.consultAllowlist(in, opened, &gating)
	wraps, servers := g.suspectedServers(in, facts, &gating), serversOf(in, facts, &gating)
	gating.ForAgent, gating.SkipsScripts = g.ForAgent, g.skipsScripts && in.Ecosystem == fact.NPM
	facts.Gating = &gating
	if gating.Role == fact.AsServer && in.InRegistry() {
		opened.Known.Kind = "server"
	} else if gating.Role == fact.AsLibrary {
		opened.Known.Kind = "package"
	}
	report := g.Vetter.Judge(opened.Subject, facts)
	stamp(report, facts, report.Target.Source, g.Vetter.Today)
	if approval != nil {
		accept(report, approval.Service)
	}
	// An approval must not outlast a report of malware by even a few minutes.
	return part{report, opened.Reputation, approval == nil && len(gating.Unresolved) == 0 && in.Ecosystem != fact.Remote && in.Bundle == nil && opened.Reputation.IsSettled(), wraps, servers}
}

func roleOf(in planner.Install, facts *fact.Target) fact.Role {
	isServer := func(b fact.Bundle) bool { return b.Kind == fact.ServerBundle && b.Root == "." }
	switch {
	case in.AsServer || rules.IsServer(facts):
		return fact.AsServer
	case in.Ecosystem == fact.Image && in.Use == fact.Launched && strings.Contains(in.Name, "mcp"):
		return fact.AsServer
	case in.Bundle != nil:
		return fact.AsOther
	case in.Ecosystem == fact.Remote && slices.ContainsFunc(facts.Bundles, isServer):
		return fact.AsServer
	case in.InRegistry() || in.Ecosystem == fact.Remote:
		return fact.AsLibrary
	}
	return fact.AsOther
}
