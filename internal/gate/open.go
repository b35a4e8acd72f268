package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// nothingToRead stands for an install whose files the gate cannot have.
func nothingToRead(kind, source string) *target.Opened {
	opened := &target.Opened{Subject: vet.Subject{Known: finding.Target{Kind: kind, Source: secret.MaskCommand(fact.Show(source))}}}
	opened.Packaging.Loose = true
	return opened
}

// addedServer is one that is remote, or already on this machine.
func addedServer(in planner.Install, gating *fact.Gating) *target.Opened {
	if in.URL == "" {
		gating.Unresolved = []fact.Remark{{At: in.At, Text: "the server is a program on this machine, which no registry answers for"}}
	}
	return nothingToRead("server", cmp.Or(in.URL, in.Program))
}

var (
	errDetached = errors.New("this gate contacts only its own registries")
	errNotGit   = errors.New("only git repositories and registries' packages are fetched")
)

// openRemote opens what a git address or a URL names.
func (g *Gate) openRemote(ctx context.Context, in planner.Install, gating *fact.Gating) *target.Opened {
	gating.Unlisted = []fact.Snippet{{Text: in.Name, At: in.At}}
	address, err := gitAddress(in.Name), errNotGit
	if _, isGit, _ := gitrepo.Parse(address); g.Detached {
		err = errDetached
	} else if isGit {
		var opened *target.Opened
		if opened, err = g.Opener.Open(ctx, address); err == nil {
			opened.Packaging.Whole, opened.Packaging.Loose = true, true
			return opened
		}
	}
	gating.Unresolved = []fact.Remark{{At: in.At, Text: "its files could not be read: " + err.Error()}}
	return nothingToRead("unknown", target.Shown(in.Name))
}

var (
	pipAddress = text.Lazy(`^(git\+\w+://[^/]*/[^@#]+)(?:@([^#]+))?(?:#(?:.*&)?(?:subdirectory=([^&]+)|\w+=).*)?$`)

	archiveURL = text.Lazy(`(?i)\.(tgz|tar|gz|bz2|xz|zip|whl)([?#].*)?$`)
)

// gitAddress respells an installer's way of naming a repository as a scan's. It is "" for an archive.
func gitAddress(spec string) string {
	switch m := pipAddress().FindStringSubmatch(spec); {
	case m != nil:
		return strings.TrimRight(m[1]+"#"+m[2]+":"+m[3], "#:")

	case archiveURL().MatchString(spec):
		return ""
	}
	return spec
}

func (g *Gate) registryFor(in planner.Install) *registry.Client {
	return g.Opener.Lookup.Registry.With(*cmp.Or(in.Choice, new(registry.Choice)))
}

// isChosen reports whether a registry is the user's own, or is listed in the policy.
func (g *Gate) isChosen(in planner.Install, index string) bool {
	return g.registryFor(in).IsUsual(in.Ecosystem, in.Name, index) || g.Vetter.Policy.Gate().Lists(index)
}

// unlistedIn returns the registries that the plan's lockfiles fetch from, and the user has not chosen.
func (g *Gate) unlistedIn(plan *planner.Plan) (unlisted []fact.Snippet) {
	for _, lockfile := range plan.Lockfiles {
		for _, source := range lockfile.Sources {
			if !g.isChosen(planner.Install{Requirement: fact.Requirement{Ecosystem: source.Ecosystem, Name: source.Name}, Choice: lockfile.Choice}, source.Index.Text) {
				unlisted = append(unlisted, source.Index)
			}
		}
	}
	return unlisted
}

// openInRegistries asks each registry that the installer would. One that lacks
// the package is left out if another has it.
func (g *Gate) openInRegistries(ctx context.Context, in planner.Install, gating *fact.Gating) []*target.Opened {
	var indexes []string
	for _, index := range in.Indexes {
		isChosen := g.isChosen(in, index.Text)
		if !isChosen {
			gating.Unlisted = append(gating.Unlisted, index)
		}
		if isChosen || !g.Detached {
			indexes = append(indexes, index.Text)
		} else {
			gating.Unresolved = append(gating.Unresolved, fact.Remark{At: index.At, Text: errDetached.Error()})
		}
	}
	if len(in.Indexes) == 0 || in.KeepsUsualIndex {
		indexes = slices.Insert(indexes, 0, "")
	}
	for _, index := range g.registryFor(in).ExtraIndexes(in.Ecosystem) {
		if !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
	}
	isChosen := func(name, index string) bool {
		dependency := in
		dependency.Name = name
		return g.isChosen(dependency, index)
	}
	onMalware := func(early *fact.Reputation) {
		known := finding.Target{Source: fact.Source(in.Ecosystem, in.Name, in.Version), Name: early.Name, Version: early.Version}
		g.forewarnOf(ctx, in, vet.Subject{Known: known, Reputation: early}, *gating)
	}
	found := parallel.MapAtOnce(mostAtOnce, indexes, func(index string) *target.Opened {
		return g.Opener.OpenQuery(ctx, supply.Query{Requirement: in.Requirement, Extras: in.Extras, Index: index, Indexes: indexes, Choice: in.Choice, IsChosen: isChosen, OnMalware: onMalware, AtGate: true, AsServer: in.AsServer})
	})
	if len(found) == 0 {
		return []*target.Opened{nothingToRead("package", fact.Source(in.Ecosystem, in.Name, in.Version))}
	}
	lacksIt := func(o *target.Opened) bool {
		return o.Reputation.Absence == fact.NoSuchName || o.Reputation.Absence == fact.NoSuchVersion
	}
	// An installer passes over an extra index that refuses it, if another has the package.
	if slices.ContainsFunc(found, func(o *target.Opened) bool { return o.Reputation.Release != nil }) {
		found = slices.DeleteFunc(found, func(o *target.Opened) bool { return o.Reputation.IsWithheld })
	}
	switch having := slices.DeleteFunc(slices.Clone(found), lacksIt); {
	case len(having) > 0:
		for _, opened := range having {
			having = append(having, opened.Alternatives...)
		}
		return having
	case len(gating.Unresolved) > 0:
		return []*target.Opened{nothingToRead("package", found[0].Known.Source)}
	}
	return found[:1]
}
