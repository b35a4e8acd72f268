package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/text"
)

// mostWrapped is how many of a package's dependencies are read to find the servers among them.
const mostWrapped = 16

// suspectedServers lists the dependencies that a package may be no more than a
// wrapper around, likeliest first. Under an allowlist any may be, since a
// server's name and record are its author's to choose.
func (g *Gate) suspectedServers(in planner.Install, facts *fact.Target, gating *fact.Gating) []fact.Part {
	hasAllowlist := g.Vetter.Policy.Allowlist().LimitsServers()
	if facts.Reputation == nil || gating.Allowance != nil || !hasAllowlist && (in.Use != fact.Launched || len(facts.Definitions) > 0) {
		return nil
	}
	suspects := slices.DeleteFunc(slices.Clone(facts.Reputation.Parts), func(p fact.Part) bool {
		return p.IsBuild && p.IsDirect || !p.MayServe && !hasAllowlist && !locates(facts, p)
	})
	slices.SortStableFunc(suspects, func(a, b fact.Part) int { return fact.FalseFirst(b.MayServe, a.MayServe) })
	if len(suspects) <= mostWrapped {
		return suspects
	}
	why := fmt.Sprintf("%d of its dependencies may be servers, and only %d are read", len(suspects), mostWrapped)
	gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: why})
	return suspects[:mostWrapped]
}

// unwrap judges each server, and each program that is machine code, among a package's dependencies as if it had been asked for.
func (g *Gate) unwrap(ctx context.Context, wrapper planner.Install, outer part) []part {
	parts := parallel.Map(outer.wraps, func(inner fact.Part) part {
		in := planner.Install{Requirement: inner.Requirement, Runner: wrapper.Runner}
		in.At, in.Use, in.Pinned = wrapper.At, fact.Installed, true
		query := supply.Query{Requirement: in.Requirement, Index: outer.reputation.Index, AtGate: true}
		opened := g.Opener.OpenQuery(ctx, query)
		if query.Index != "" && opened.Reputation.Absence != fact.Present {
			query.Index = "" // as the tree was resolved
			opened = g.Opener.OpenQuery(ctx, query)
		}
		defer opened.Close()
		opened.Reputation.Parts = nil // they are the wrapper's too
		judged := g.judge(ctx, in, opened, fact.Gating{Asked: in.Requirement})
		isProgram := inner.IsDirect && wrapper.Use == fact.Launched && slices.ContainsFunc(judged.report.Findings, func(f finding.Finding) bool { return f.Rule == "NATIVE-BINARY" })
		if judged.report.Target.Kind != "server" && opened.Files != nil && !isProgram {
			return part{}
		}
		return judged
	})
	return slices.DeleteFunc(parts, func(p part) bool { return p.report == nil })
}

// locates reports whether a package asks where a dependency's files are, as one does to start them.
func locates(facts *fact.Target, dependency fact.Part) bool {
	name := dependency.Name
	return dependency.IsDirect && slices.ContainsFunc(facts.Files, func(f *fact.File) bool {
		return text.ContainsAny(f.Text, "resolve('"+name, `resolve("`+name, "resolve(`"+name, "node_modules/"+name+"/") && text.ContainsAny(f.Text, "child_process", "execa", "spawn")
	})
}
