package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
)

// bundleParts judges something that a client would load. It gives at least one part.
func (g *Gate) bundleParts(ctx context.Context, in planner.Install) []part {
	b := in.Bundle
	switch {
	case b.Kind == planner.Written:
		return []part{g.judgeWritten(ctx, in)}
	case g.Detached:
		return g.unfetched(ctx, in, errDetached)
	case b.Kind == planner.Listed || b.Kind == planner.Marketplace:
		return g.marketParts(ctx, in)
	}
	sources, err := g.currentSources(ctx, b.Source)
	if err != nil {
		return g.unfetched(ctx, in, err)
	}
	var parts []part
	for _, source := range sources {
		if b.Ways != nil || b.Protected != nil {
			source.Inside = cmp.Or(source.Inside, ".") // so that an archive is unpacked
		}
		opened, err := g.openSource(ctx, source, b.As)
		if errors.Is(err, fs.ErrNotExist) && source.MayBeAbsent {
			return []part{g.notePart(in, "")}
		} else if err != nil {
			return g.unfetched(ctx, in, err)
		}
		if found := waysIn(opened.Files, b.Protected, b.IsShuffled); found != nil {
			parts = append(parts, g.unresolved(ctx, in, "it would write over "+found[0]+", which vetgate relies on")...)
		}
		if b.Ways != nil {
			parts = append(parts, g.wayParts(ctx, in, opened)...)
		} else {
			for _, chosen := range g.skillsIn(opened, b.Skills) {
				parts = append(parts, g.judgeBundle(ctx, in, chosen))
			}
		}
		_ = opened.Close()
	}
	return parts
}

func (g *Gate) judgeBundle(ctx context.Context, in planner.Install, opened *target.Opened) part {
	opened.Packaging.Whole, opened.Packaging.Commands = true, in.Bundle.IsCommands
	judged := g.judge(ctx, in, opened, fact.Gating{Asked: in.Requirement})
	g.forewarn(judged.report)
	return judged
}

func (g *Gate) unfetched(ctx context.Context, in planner.Install, err error) []part {
	return g.unresolved(ctx, in, "its files could not be read: "+err.Error())
}

func (g *Gate) unresolved(ctx context.Context, in planner.Install, why string) []part {
	gating := fact.Gating{Asked: in.Requirement, Unresolved: []fact.Remark{{At: in.At, Text: why}}}
	return []part{g.judge(ctx, in, nothingToRead("unknown", target.Shown(in.Name)), gating)}
}

// notePart stands for a source that brings in nothing by itself. beyond names what was left unread of it.
func (g *Gate) notePart(in planner.Install, beyond string) part {
	opened := nothingToRead("unknown", target.Shown(in.Name))
	opened.Packaging.Beyond = beyond
	facts := &fact.Target{Delivery: opened.Packaging.Delivery}
	report := g.Vetter.Judge(opened.Subject, facts)
	stamp(report, facts, report.Target.Source, g.Vetter.Today)
	return part{report: report}
}

// mostServers is how many of the packages that one bundle starts are decided on.
const mostServers = 16

// serversOf lists the packages that a bundle's configs start, which come in with it.
func serversOf(in planner.Install, facts *fact.Target, gating *fact.Gating) (servers []planner.Install) {
	if in.Bundle == nil {
		return nil
	}
	for _, server := range facts.Servers {
		i := slices.IndexFunc(facts.Requirements, func(r fact.Requirement) bool { return server.Loaded && r.InRegistry() && server.Launches(r) })
		if i >= 0 {
			launched := facts.Requirements[i]
			launched.At = in.At
			servers = append(servers, planner.Install{Requirement: launched, Runner: path.Base(server.Argv[0]), AsServer: true, Service: server.Name})
		}
	}
	servers = fact.DistinctBy(servers, func(s planner.Install) string { return fact.Source(s.Ecosystem, s.Name, s.Version) })
	if len(servers) > mostServers {
		gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: "it starts more than 16 packages as servers"})
	}
	return servers[:min(len(servers), mostServers)]
}

func (g *Gate) serverParts(ctx context.Context, p part) []part {
	return slices.Concat(parallel.MapAtOnce(mostAtOnce, p.servers, func(in planner.Install) []part { return g.decide(ctx, in).parts })...)
}

// judgeWritten judges a file that the agent itself writes, by what that adds to it. The rest of its
// bundle may be still to come, and a package that it names is gated when it is installed.
func (g *Gate) judgeWritten(ctx context.Context, in planner.Install) part {
	b := in.Bundle
	vet := func(content string) *finding.Report {
		opened := openFile(b.Address, b.As, []byte(content))
		opened.Lone = b.As
		opened.Packaging.Whole, opened.Packaging.Loose, opened.Packaging.Commands = true, true, b.IsCommands
		facts, err := g.Vetter.Collect(ctx, opened.Subject)
		if err != nil {
			return g.unfetched(ctx, in, err)[0].report
		}
		facts.Gaps = slices.DeleteFunc(facts.Gaps, func(gap fact.Gap) bool { return gap.Outside })
		report := g.Vetter.Judge(opened.Subject, facts)
		stamp(report, facts, b.Address, g.Vetter.Today)
		return report
	}
	report, known := vet(b.Text), map[string]bool{}
	if report.Verdict() != finding.Vetted && b.Before != "" {
		for _, f := range vet(b.Before).Findings {
			known[cmp.Or(f.Seal, f.Fingerprint)] = true
		}
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool {
		return known[cmp.Or(f.Seal, f.Fingerprint)] || f.Category == finding.CategorySupplyChain && f.Severity <= finding.Medium
	})
	return part{report: report}
}
