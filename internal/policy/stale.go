package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/vetgate/vetgate/scan/finding"
)

// A Usage follows which waivers a run has use for.
type Usage struct {
	waivers []waiver
	// met has, for each waiver, a target that it is for and that was read.
	met  []string
	used []bool
}

// A Scope says which waivers a run can show to be stale.
type Scope int

// The scopes.
const (
	TheseTargets  Scope = iota // those that name one of the run's targets
	TheseFindings              // also those that name a file or a finding, and no target
	Everything
)

// Usage starts with no waiver used.
func (p *Policy) Usage() *Usage {
	waivers := cmp.Or(p, none).waivers
	return &Usage{waivers, make([]string, len(waivers)), make([]bool, len(waivers))}
}

// See notes the waivers that a report and its parts match.
func (u *Usage) See(report *finding.Report) {
	if len(u.waivers) == 0 {
		return
	}
	for r := range report.WithParts() {
		all, from := r.Unfolded(), originOf(r.Target.Source)
		for i := range u.waivers {
			w := &u.waivers[i]
			if u.used[i] || !w.coversTarget(r.Target, from) {
				continue
			}
			mayHideIt := r.Target.Digest == "" && w.target != "" // it went unread
			u.met[i] = r.Target.Source
			u.used[i] = mayHideIt || slices.ContainsFunc(all, func(f finding.Finding) bool { return w.coversFinding(&f) })
		}
	}
}

// Stale gives a line for each waiver in the scope that matched nothing.
func (u *Usage) Stale(scope Scope) (lines []string) {
	for i, w := range u.waivers {
		switch {
		case u.used[i]:
		case w.target != "" && u.met[i] != "":
			lines = append(lines, fmt.Sprintf("%s: the waiver of %s matches nothing in %s any more; you can remove it", w.place, w.rule, u.met[i]))
		case scope == Everything, scope == TheseFindings && w.target == "" && w.path+w.fingerprint != "":
			lines = append(lines, fmt.Sprintf("%s: the waiver of %s matches nothing in this run", w.place, w.rule))
		}
	}
	return lines
}

// Stale gives a line for each finding that the baseline lists for a report or its parts, and that is gone or
// has changed. It comes before [Baseline.Apply].
func (b *Baseline) Stale(r *finding.Report) (lines []string) {
	if b == nil || r.Target.Digest == "" {
		return nil
	}
	for _, s := range b.snapshotsOf(r.Target) {
		isMatched := map[*sighting]bool{}
		for _, was := range s.pair(r.Target, r.Unfolded()) {
			isMatched[was] = true
		}
		for _, was := range s.listed {
			if e := was.lead; !isMatched[was.sighting] {
				lines = append(lines, fmt.Sprintf("the baseline's %s at %s:%d of %s matches nothing any more", was.rule, path.Clean(e.Path), e.Line, r.Target.Source))
			}
		}
	}
	for i := range r.Parts {
		lines = append(lines, b.Stale(&r.Parts[i])...)
	}
	return lines
}
