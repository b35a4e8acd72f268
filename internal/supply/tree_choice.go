package supply

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/text"
)

// picks lists the releases that the installer could take for a dependency, from every index that it asks.
// A registry that is named for one package may serve only that package's scope.
func (w *walk) picks(ctx context.Context, n *dependency) ([]*registry.Release, error) {
	indexes := []string{w.query.Index}
	if choice := w.query.Choice; choice != nil {
		scope, _, _ := strings.Cut(n.Name, "/")
		if named := cmp.Or(choice.Registries[scope], choice.Registries[""]); named != "" && named != w.query.Index {
			if w.query.IsChosen == nil || !w.query.IsChosen(n.Name, named) {
				return nil, remote.Fail(remote.ErrForeignHost, "the command or the project takes %q from a registry that your policy does not list", n.Name)
			}
			indexes[0] = named
		}
	}
	for _, index := range w.query.Indexes {
		if index != w.query.Index && n.Ecosystem == fact.PyPI {
			indexes = append(indexes, index)
		}
	}
	var all []*registry.Release
	var absence, withheld error
	for i := 0; i < len(indexes); i++ {
		p, err := w.project(ctx, indexes[i], n.Spec)
		if errors.Is(err, remote.ErrNotFound) && all == nil && i == len(indexes)-1 && !slices.Contains(indexes, "") {
			indexes = append(indexes, "")
		}
		var picks []*registry.Release
		if err == nil {
			picks, err = w.Registry.Picks(ctx, p, n.Version, !w.query.MetadataOnly)
		}
		if errors.Is(err, remote.ErrDenied) && w.Registry.IsExtra(n.Ecosystem, indexes[i]) {
			withheld = err // the installer passes over it, if another index has the name
			continue
		}
		if all, absence = append(all, picks...), err; err != nil && !errors.Is(err, remote.ErrNotFound) {
			return all, err
		}
	}
	if all == nil {
		return nil, cmp.Or(withheld, absence)
	}
	return all, nil
}

// isCertain reports whether a dependency is part of the likeliest install, given which releases are passed over.
func (n *dependency) isCertain(passedOver map[*dependency]bool) bool {
	for above := n; above != nil; above = above.parent {
		if above.Optional || above.isAlternative || above != n && passedOver[above] {
			return false
		}
	}
	return n.Ecosystem == fact.PyPI && n.rel != nil
}

// reconcile lists the Python packages for which no release so far meets all that is asked of it, since
// an environment holds one version of each. If there is none, the installer goes back
// to older releases of what needs it, and the dependency stays unresolved.
func (w *walk) reconcile(all []*dependency) (next []*dependency) {
	passedOver := map[*dependency]bool{}
	joined := func() map[string]string {
		wanted := map[string]string{}
		for _, n := range all {
			if n.isCertain(passedOver) {
				wanted[n.rel.Name] = registry.Both(wanted[n.rel.Name], n.Version)
			}
		}
		return wanted
	}
	wanted := joined()
	for _, n := range all {
		passedOver[n] = n.rel != nil && !n.rel.Meets(wanted[n.rel.Name])
	}
	wanted = joined()
	for _, n := range all {
		if n.isCertain(passedOver) && len(n.via) > 0 && !n.rel.Meets(wanted[n.rel.Name]) {
			both := n.Dependency
			both.Version = wanted[n.rel.Name]
			next = w.add(next, &dependency{Dependency: both, via: n.via, parent: n.parent})
		}
	}
	return next
}

// shrinkwrapped lists the versions that a package's own lockfile has npm install below it.
func (w *walk) shrinkwrapped(ctx context.Context, n *dependency) ([]suspect, error) {
	const maxUnpacked, maxLockfile = 256 << 20, 32 << 20
	if n.rel == nil || !n.rel.HasShrinkwrap || w.query.Choice == nil || w.query.Choice.Installer != "npm" {
		return nil, nil
	}
	data, err := w.Registry.Download(ctx, n.rel)
	if err != nil {
		return nil, err
	}
	var suspects []suspect
	for member, err := range archive.Members(n.rel.Filename, data, maxUnpacked) {
		if isLock, _ := path.Match("*/npm-shrinkwrap.json", member.Name); err != nil {
			return suspects, malformed(err)
		} else if !isLock || member.Content == nil {
			continue
		}
		content, _ := io.ReadAll(io.LimitReader(member.Content, maxLockfile)) // one that is cut short does not parse
		l, err := lockfile.Read(fact.NewRecord(member.Name, text.Decode(content), "the package", time.Now()), path.Base(member.Name), lockfile.Project{})
		isForeign := func(s lockfile.Source) bool { return !w.Registry.IsUsual(s.Ecosystem, s.Name, s.Index.Text) }
		for _, locked := range l.Packages {
			suspects = append(suspects, suspect{fact.Requirement{Ecosystem: fact.NPM, Name: locked.Name, Version: locked.Version}, append(slices.Clip(n.via), labelOf(n.resolved()))})
		}
		if err != nil || len(l.Unlocked) > 0 || slices.ContainsFunc(l.Sources, isForeign) {
			return suspects, malformed(errors.New("it is incomplete, or names what your registry does not serve"))
		}
	}
	return suspects, nil
}
