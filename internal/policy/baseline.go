package policy

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A Baseline holds the findings of an earlier run, target by target.
type Baseline struct {
	// bySource has the reports and their parts, keyed by sourceKey.
	bySource map[string][]*snapshot
	// only is the one top-level report, or nil if there are several.
	only   *snapshot
	former Stored
}

// A snapshot is what a baseline keeps of one report.
type snapshot struct {
	target finding.Target
	// byHash has each finding under its seal and its fingerprint, and byLines the listed ones under linesOf.
	byHash  map[string]*sighting
	byLines map[string][]*sighting
	// isFormer is set for a report of version 0.1.0, which has nothing of its unlisted findings.
	isFormer bool
	listed   []listed
}

// A listed sighting has what it takes to name it.
type listed struct {
	*sighting
	rule string
	lead finding.Evidence
}

// A sighting is a finding as the baseline saw it.
type sighting struct {
	severity        finding.Severity
	outside, waived bool
	columns         text.Range
}

// BySourceOnly returns the baseline for a run of several targets, any of which could take the name of the one that it holds.
func (b *Baseline) BySourceOnly() *Baseline {
	if b == nil {
		return nil
	}
	return &Baseline{bySource: b.bySource, former: b.former}
}

// Former returns the [FormerSeal] of each finding that version 0.1.0 wrote.
func (b *Baseline) Former() Stored { return b.former }

// Apply removes the findings that the baseline held from the report's own, not
// from its parts', and counts them in Baselined. It comes after [Policy.Apply],
// whose grades the baseline has. Waived findings stay, to be seen.
func (b *Baseline) Apply(r *finding.Report) {
	if b == nil {
		return
	}
	held := map[string]bool{}
	for _, s := range b.snapshotsOf(r.Target) {
		s.mark(held, r.Target, r.Unfolded())
	}
	// A note is never shown as a finding, so it is not counted as one.
	r.Drop(func(f finding.Finding) bool { return f.IsScopeNote() && held[f.Fingerprint] })
	r.Baselined += r.Drop(func(f finding.Finding) bool { return f.Waiver == nil && held[f.Fingerprint] })
}

func (b *Baseline) snapshotsOf(t finding.Target) []*snapshot {
	if same := b.bySource[sourceKey(t.Source)]; same != nil {
		return same
	}
	if b.only != nil && t.Name != "" && ascii(t.Name) == ascii(b.only.target.Name) {
		return []*snapshot{b.only}
	}
	return nil
}

// mark adds to held the fingerprints of the findings that s saw, and that weigh no more than they did.
func (s *snapshot) mark(held map[string]bool, now finding.Target, all []finding.Finding) {
	earlier := s.pair(now, all)
	groups := map[string]finding.Severity{}
	for i, f := range all {
		isUnread := f.Severity >= finding.Medium && f.Basis != finding.Quoted // it would read the same whatever its file held
		if covers(earlier[i], f) && (!isUnread || s.isUnchanged(now, f)) {
			held[f.Fingerprint], groups[f.Group] = true, max(groups[f.Group], f.Severity)
		}
	}
	// What version 0.1.0 left unlisted can only be told from what is new while the target is the same.
	for i, f := range all {
		worst, isRepeat := groups[f.Group]
		if s.isFormer && earlier[i] == nil && s.isUnchanged(now, f) &&
			(isRepeat && f.Group != "" && f.Severity <= worst || covers(s.byHash[formerOverflow(f.Rule)], f)) {
			held[f.Fingerprint] = true
		}
	}
}

// covers is false for what was waived, which must come back when its waiver lapses.
func covers(was *sighting, f finding.Finding) bool {
	return was != nil && !was.waived && f.Severity <= was.severity && (f.Outside || !was.outside) && f.Basis != finding.Passing && f.Rule != rules.RejectedBefore
}

// pair gives for each finding the one that s has of it, or nil. Another release may seal, word
// and mark the same bytes otherwise, so while they are the same, less than a seal will do.
func (s *snapshot) pair(now finding.Target, all []finding.Finding) []*sighting {
	earlier, taken := make([]*sighting, len(all)), map[*sighting]bool{}
	isSame := func(f finding.Finding) bool { // no digest covers what a registry says
		return s.isUnchanged(now, f) && !slices.ContainsFunc(f.Evidence, func(e finding.Evidence) bool { return e.Source != "" })
	}
	for i, f := range all {
		hashes := append([]string{f.Seal}, f.Former...)
		if isSame(f) {
			hashes = append(hashes, f.Fingerprint)
		}
		for _, hash := range hashes {
			earlier[i] = cmp.Or(earlier[i], s.byHash[hash])
		}
		taken[earlier[i]] = true
	}
	for i, f := range all {
		for _, was := range s.byLines[linesOf(f)] {
			if is := stretchOf(f); earlier[i] == nil && !taken[was] && isSame(f) && is.Start < was.columns.End && was.columns.Start < is.End {
				earlier[i], taken[was] = was, true
			}
		}
	}
	return earlier
}

// linesOf gives a finding's rule, and the line that each of its places starts on.
func linesOf(f finding.Finding) string {
	lines := []string{f.Rule}
	for _, e := range f.Evidence {
		lines = append(lines, ascii(e.Path), strconv.Itoa(e.Line))
	}
	return strings.Join(lines, "\n")
}

// stretchOf gives the columns that a finding marks on its first line.
func stretchOf(f finding.Finding) text.Range {
	switch {
	case len(f.Evidence) == 0:
		return text.Range{}
	case f.Evidence[0].EndLine > f.Evidence[0].Line:
		return text.Range{Start: f.Evidence[0].Column, End: math.MaxInt}
	}
	return text.Range{Start: f.Evidence[0].Column, End: f.Evidence[0].EndColumn}
}

// sourceKey is the same for "./a/", "a" and, from Windows, `.\a`, and for each spelling of an address.
func sourceKey(source string) string {
	return originOf(strings.ReplaceAll(ascii(source), `\`, "/")).String()
}

// isUnchanged reports whether the file that f is about still has the bytes that it had.
func (s *snapshot) isUnchanged(now finding.Target, f finding.Finding) bool {
	if was := s.target; was.Digest == "" || was.Digest != now.Digest || was.Integrity != now.Integrity || was.Commit != now.Commit {
		return false
	}
	return now.Integrity != "" || now.Commit != "" || f.Basis != finding.Unhashed
}
