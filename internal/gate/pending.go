package gate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/gate/seen"
	"github.com/vetgate/vetgate/internal/sys/cachefile"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Pending is where a check leaves its report for a caller that could not wait, and will ask again.
// Whoever makes the check holds the lock on its Folder.
type Pending struct{ Folder string }

// The reports in a Pending's folder.
const (
	soFar = "block"
	whole = "report"
)

// PendingIn returns the Pending of some plans, and makes its folder below dir.
func (g *Gate) PendingIn(dir string, plans []*planner.Plan) (Pending, error) {
	h := sha256.New()
	for _, plan := range plans {
		fmt.Fprintln(h, g.keyOf(plan))
		for _, path := range localSources(plan) {
			fmt.Fprintln(h, seen.Stamp(path))
		}
	}
	p := Pending{filepath.Join(dir, fmt.Sprintf("%x", h.Sum(nil)))}
	cachefile.Touch(p.Folder)
	Cache{Dir: dir, For: time.Hour}.sweep()
	return p, os.MkdirAll(p.Folder, 0o700)
}

// localSources lists the bundles on this machine that a plan takes. They may change before a retry.
func localSources(plan *planner.Plan) (paths []string) {
	for _, in := range plan.Installs {
		if in.Bundle == nil {
			continue
		}
		sources := []planner.Source{in.Bundle.Source}
		for _, market := range in.Bundle.Markets {
			sources = append(sources, market.Source)
		}
		for _, source := range sources {
			if source.Kind == planner.Local {
				paths = append(paths, source.Address)
			}
		}
	}
	return paths
}

func (p Pending) reports() Cache { return Cache{Dir: p.Folder, For: 10 * time.Minute} }

// Block leaves grounds for DO-NOT-INSTALL that the check has found so far. With nil it takes them back.
func (p Pending) Block(report *finding.Report) {
	if report == nil {
		_ = os.Remove(filepath.Join(p.Folder, soFar))
	} else {
		p.reports().store(soFar, report)
	}
}

// Blocked returns what [Pending.Block] has left, or nil.
func (p Pending) Blocked() *finding.Report { return p.reports().load(soFar) }

// Leave leaves the whole report.
func (p Pending) Leave(report *finding.Report) { p.reports().store(whole, report) }

// Take returns what [Pending.Leave] has left, or nil. It does so once, since the report may be of a kind that is never reused.
func (p Pending) Take() *finding.Report {
	defer os.Remove(filepath.Join(p.Folder, whole))
	return p.reports().load(whole)
}
