package supply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vetgate/vetgate/internal/supply/osv"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	// maxRequirements caps the distinct requirements in one tree.
	maxRequirements = 5000
	maxWalkTime     = 30 * time.Second
	sideBySide      = 32
	// mostUnresolved is how many failed dependencies are reported one by one.
	mostUnresolved = 3
)

// localPath matches what points into the publisher's own workspace.
var localPath = text.Lazy(`^(?:file|link|workspace):|^\.`)

var errTooMany = errors.New("too many dependencies")

// A dependency is one requirement in a tree, the way to it, and then what it resolved to.
type dependency struct {
	registry.Dependency
	via []string
	rel *registry.Release
	err error
	// parent is nil at the top.
	parent *dependency
	// isAlternative is set if the installer more likely takes another release.
	isAlternative bool
	// ofLibrary remembers the answer of isOfLibrary.
	ofLibrary *bool
}

// A walk resolves one tree a level at a time, so that the path to a package is
// a shortest one, and the same in every run.
type walk struct {
	*Client
	query    Query
	deadline time.Time
	// projects holds a func() (*registry.Project, error) for each index and name.
	projects sync.Map
	seen     map[string]bool
}

func (l *Client) newWalk(q Query) *walk {
	return &walk{Client: l, query: q, deadline: time.Now().Add(maxWalkTime), seen: map[string]bool{}}
}

// dependencies describes root, resolves its tree from metadata, and checks that for malware.
func (l *Client) dependencies(ctx context.Context, q Query, root *registry.Release) (g evidence) {
	w := l.newWalk(q)
	walkCtx, cancel := context.WithDeadline(ctx, w.deadline)
	defer cancel()
	top := &dependency{Dependency: registry.Dependency{Spec: registry.Spec{Ecosystem: root.Ecosystem, Name: root.Name, Version: root.Version}, Extras: q.Extras}, rel: root}
	what, source := "the dependencies of "+labelOf(top.resolved()), l.Registry.Via(q.Index).Source(specOf(q.Requirement))
	if err := w.describe(walkCtx, root); err != nil {
		g.fail(what, source, err)
	}
	for _, n := range w.check(ctx, &g, what, w.below([]*dependency{top}), top) {
		if n.rel != nil && (n.rel.Name != root.Name || n.rel.Version != root.Version) && !n.isOfLibrary() {
			g.parts = append(g.parts, n.asPart(root))
		}
	}
	return g
}

// Declared checks the dependencies of a project that no registry has, as those of a package are.
func (l *Client) Declared(ctx context.Context, declared []fact.Requirement) *fact.Reputation {
	g := l.tree(ctx, Query{}, "this project", "its dependencies", declared)
	return &fact.Reputation{Asked: fact.Requirement{At: fact.WholeTarget}, Advisories: g.advisories, Unchecked: g.unchecked}
}

// LeftOut adds to s the malware among what a list of Python pins depends on, and does not list.
func (l *Client) LeftOut(ctx context.Context, s *fact.Reputation, q Query, pins []fact.Requirement) {
	choice := *cmp.Or(q.Choice, new(registry.Choice))
	choice.Limits = map[string]string{}
	for _, pin := range pins {
		name := specOf(pin).Canonical()
		if _, isRepeated := choice.Limits[name]; isRepeated { // under different markers
			pin.Version = ""
		}
		choice.Limits[name] = pin.Version
	}
	g := l.choosing(choice).tree(ctx, q, "the list", "what the locked packages depend on", pins)
	s.Advisories = append(s.Advisories, slices.DeleteFunc(g.advisories, func(a fact.Advisory) bool { return len(a.Via) == 1 })...)
	s.Unchecked = append(s.Unchecked, g.unchecked...)
}

// tree checks what parent requires, and all below it. what names them in a sentence.
func (l *Client) tree(ctx context.Context, q Query, parent, what string, required []fact.Requirement) (g evidence) {
	ctx, end := remote.Job(ctx)
	defer end()
	w := l.newWalk(q)
	var level []*dependency
	for _, r := range required {
		level = w.add(level, &dependency{Dependency: registry.Dependency{Spec: specOf(r)}, via: []string{parent}})
	}
	w.check(ctx, &g, what, level)
	return g
}

// check resolves a level and all below it, and asks about malware. all are the dependencies above it. It returns one dependency for each version.
func (w *walk) check(ctx context.Context, g *evidence, what string, level []*dependency, all ...*dependency) (distinct []*dependency) {
	walkCtx, cancel := context.WithDeadline(ctx, w.deadline)
	defer cancel()
	var suspects []suspect
	listed := map[osv.Package]bool{}
	for len(level) > 0 {
		level = w.resolve(walkCtx, level)
		for _, n := range level {
			r := n.resolved()
			if r.Name != "" && !listed[packageOf(r)] {
				listed[packageOf(r)] = true
				suspects, distinct = append(suspects, suspect{r, n.via}), append(distinct, n)
			}
			if n.isUnresolved() && len(g.unchecked) < mostUnresolved {
				g.fail(n.label()+" of "+n.via[len(n.via)-1], w.Registry.Via(w.query.Index).Source(n.Spec), n.err)
			}
		}
		all = append(all, level...)
		if level = w.below(level); len(level) == 0 {
			level = w.reconcile(all)
		}
	}
	for _, n := range all {
		locked, err := w.shrinkwrapped(walkCtx, n)
		if suspects = append(suspects, locked...); err != nil {
			g.fail("the shrinkwrap of "+labelOf(n.resolved()), w.Registry.Via(w.query.Index).Source(n.Spec), err)
		}
	}
	if len(w.seen) > maxRequirements {
		g.fail("all of "+what, "vetgate", remote.Fail(errTooMany, "the tree has over %d distinct requirements", maxRequirements))
	}
	w.malware(ctx, g, what, suspects)
	return distinct
}

// resolved names the version that was found. Failing that, it names what was
// asked for, since malware gets removed from a registry; and nothing if that is malformed.
func (n *dependency) resolved() fact.Requirement {
	switch {
	case n.rel != nil:
		return fact.Requirement{Ecosystem: n.rel.Ecosystem, Name: n.rel.Name, Version: n.rel.Version}
	case n.Validate() == nil:
		return fact.Requirement{Ecosystem: n.Ecosystem, Name: n.Canonical(), Version: n.Exact()}
	}
	return fact.Requirement{}
}

// label leaves out a name that is malformed, since that could be any text.
func (n *dependency) label() string {
	if (registry.Spec{Ecosystem: n.Ecosystem, Name: n.Name}).Validate() != nil {
		return "a dependency"
	}
	return "the dependency " + n.Name
}

// isUnresolved excuses an optional dependency that an installer could not get either.
func (n *dependency) isUnresolved() bool {
	isMissing := errors.Is(n.err, remote.ErrNotFound) || errors.Is(n.err, errMalformed) && localPath().MatchString(n.Version)
	return n.err != nil && (!n.Optional || !isMissing)
}

// below lists what a level needs that no earlier one did.
func (w *walk) below(level []*dependency) []*dependency {
	var next []*dependency
	for _, parent := range level {
		if parent.rel == nil {
			continue
		}
		via := append(slices.Clip(parent.via), labelOf(parent.resolved()))
		for _, d := range parent.rel.Dependencies(parent.Extras) {
			d.Optional = d.Optional || parent.Optional
			next = w.add(next, &dependency{Dependency: d, via: via, parent: parent})
		}
	}
	return next
}

// add puts a dependency on a level, unless it has been seen or the tree is full.
func (w *walk) add(level []*dependency, n *dependency) []*dependency {
	key := fmt.Sprint(n.Ecosystem, n.Canonical(), " ", n.Version, n.Extras, n.Optional)
	if w.seen[key] || len(w.seen) > maxRequirements {
		return level
	}
	if w.seen[key] = true; len(w.seen) > maxRequirements {
		return level
	}
	return append(level, n)
}

// resolve gives each dependency its likeliest release, and returns the level with a further dependency for each other one.
func (w *walk) resolve(ctx context.Context, level []*dependency) []*dependency {
	var resolving errgroup.Group
	resolving.SetLimit(sideBySide)
	others := make([][]*dependency, len(level))
	for i, n := range level {
		if err := n.Validate(); err != nil {
			n.err = malformed(fmt.Errorf("it needs %q at %q, which no registry serves", n.Name, n.Version))
			continue
		}
		resolving.Go(func() error {
			picks, err := w.picks(ctx, n)
			for _, rel := range picks {
				taken := n
				if n.rel != nil {
					taken = &dependency{Dependency: n.Dependency, via: n.via, parent: n.parent, isAlternative: true}
					others[i] = append(others[i], taken)
				}
				taken.rel, taken.err = rel, w.describe(ctx, rel)
			}
			n.err = cmp.Or(err, n.err)
			return nil
		})
	}
	_ = resolving.Wait()
	return append(level, slices.Concat(others...)...)
}

// project asks an index once for each name.
func (w *walk) project(ctx context.Context, index string, spec registry.Spec) (*registry.Project, error) {
	ask, _ := w.projects.LoadOrStore([3]string{index, string(spec.Ecosystem), spec.Canonical()}, sync.OnceValues(func() (*registry.Project, error) {
		return w.Registry.Via(index).Project(ctx, spec, registry.Brief)
	}))
	return ask.(func() (*registry.Project, error))()
}

func (w *walk) describe(ctx context.Context, rel *registry.Release) error {
	err := w.Registry.Describe(ctx, rel)
	if err == nil && rel.ManifestPartial && !w.query.MetadataOnly {
		return w.Registry.Unpack(ctx, rel)
	}
	return err
}
