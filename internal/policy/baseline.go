package policy

import (
	"path"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A Baseline holds the findings of an earlier run, target by target.
type Baseline struct {
	// bySource has the reports and their parts, keyed by sourceKey.
	bySource map[string][]*snapshot
	// only is the one top-level report, or nil if there are several.
	only *snapshot
}

// A snapshot is what a baseline keeps of one report.
type snapshot struct {
	target finding.Target
	// findings are keyed by fingerprint.
	findings map[string]sighting
	// places has the listed findings again, keyed by placeOf.
	places map[string]sighting
	// overflows has, by rule, the worst grade of the findings that were too many to list.
	overflows map[string]finding.Severity
	// isSealed is false for a report of version 0.1.0, which has no seals and nothing of its unlisted findings.
	isSealed bool
}

// A sighting is a finding as the baseline saw it. One that was unlisted has no words.
type sighting struct {
	words, seal     string
	severity        finding.Severity
	outside, waived bool
}

// BySourceOnly returns the baseline for a run of several targets, any of which could take the name of the one that it holds.
func (b *Baseline) BySourceOnly() *Baseline {
	if b == nil {
		return nil
	}
	return &Baseline{bySource: b.bySource}
}

// Apply removes the findings that the baseline held from the report's own, not
// from its parts', and counts them in Baselined. It comes after [Policy.Apply],
// whose grades the baseline has. Waived findings stay, to be seen.
func (b *Baseline) Apply(r *finding.Report) {
	if b == nil {
		return
	}
	held := map[string]bool{}
	all := r.Unfolded()
	for _, s := range b.snapshotsOf(r.Target) {
		s.mark(held, r.Target, all)
	}
	r.Baselined += r.Drop(func(f finding.Finding) bool { return f.Waiver == nil && held[f.Fingerprint] })
}

// mark adds to held the fingerprints of the findings that s saw.
func (s *snapshot) mark(held map[string]bool, now finding.Target, all []finding.Finding) {
	groups := map[string]finding.Severity{}
	for _, f := range all {
		if s.holds(now, f) {
			held[f.Fingerprint], groups[f.Group] = true, max(groups[f.Group], f.Severity)
		}
	}
	if s.isSealed {
		return
	}
	// What such a report left unlisted can only be told from what is new while the target is the same.
	for _, f := range all {
		_, wasListed := s.findings[f.Fingerprint]
		worst, isRepeat := groups[f.Group]
		if !wasListed && isUnchanged(s.target, now, f) && (isRepeat && f.Group != "" && f.Severity <= worst || s.overflows[f.Rule] >= max(f.Severity, finding.Medium)) {
			held[f.Fingerprint] = true
		}
	}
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

func (s *snapshot) holds(now finding.Target, f finding.Finding) bool {
	was, ok := s.findings[f.Fingerprint]
	isSame := isUnchanged(s.target, now, f)
	if !ok && isSame && placeOf(f) != "" { // another release of vetgate may mark more or less of the line
		was, ok = s.places[placeOf(f)]
		was.words = ""
	}
	switch {
	case !ok, f.Severity > was.severity, was.outside && !f.Outside:
		return false
	case was.waived: // it must come back when its waiver lapses
		return false
	case f.Rule == "ADVISOR-UNAVAILABLE": // it is about this run, and says nothing of what would have been found
		return false
	case isAboutUnread(f) && !isSame:
		return false
	case was.seal != "" && was.seal == f.Seal:
		return true
	case was.seal != "" && !isSame:
		return false
	}
	// Another release of vetgate may seal and mask the same bytes otherwise.
	return was.words == "" || secret.Covers(wordsOf(f), was.words)
}

// wordsOf gives all that a finding says, less its positions.
func wordsOf(f finding.Finding) string {
	said := []string{f.Rule, f.Message}
	for _, e := range f.Evidence {
		said = append(said, e.Path, e.Excerpt)
	}
	for i, s := range said {
		said[i] = text.Squeeze(ascii(strings.ReplaceAll(s, "\t", " ")))
	}
	return strings.Join(said, "\n")
}

// placeOf gives a finding's rule, message and lines. It is "" if it quotes a registry, whose word no digest covers.
func placeOf(f finding.Finding) string {
	place := f.Rule + "\n" + ascii(f.Message)
	for _, e := range f.Evidence {
		if e.Source != "" {
			return ""
		}
		place += "\n" + ascii(e.Path) + ":" + strconv.Itoa(e.Line)
	}
	return place
}

// sourceKey is the same for "./a/", "a" and, from Windows, `.\a`.
func sourceKey(source string) string {
	return path.Clean(strings.ReplaceAll(ascii(source), `\`, "/"))
}

// ascii escapes all but printable ASCII as Go would. A JSON report escapes some
// characters in just that way, so a text and its saved copy come out the same.
func ascii(s string) string {
	var b strings.Builder
	for s != "" {
		start := strings.IndexFunc(s, func(r rune) bool { return !isPlain(r) })
		if start < 0 {
			start = len(s)
		}
		length := strings.IndexFunc(s[start:], isPlain)
		if length < 0 {
			length = len(s) - start
		}
		b.WriteString(s[:start])
		b.WriteString(strings.Trim(strconv.QuoteToASCII(s[start:start+length]), `"`))
		s = s[start+length:]
	}
	return b.String()
}

func isPlain(r rune) bool { return ' ' <= r && r <= '~' }

// isAboutUnread reports whether f matters, and would read the same whatever its file held.
func isAboutUnread(f finding.Finding) bool {
	return f.Severity >= finding.Medium && f.Basis != finding.Quoted
}

// isUnchanged reports whether the file that f is about still has the bytes that it had.
func isUnchanged(was, now finding.Target, f finding.Finding) bool {
	if was.Digest == "" || was.Digest != now.Digest || was.Integrity != now.Integrity || was.Commit != now.Commit {
		return false
	}
	return now.Integrity != "" || now.Commit != "" || f.Basis != finding.Unhashed
}
