package finding

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// MostListed bounds a rule's findings, so that a target cannot bury one under thousands of another.
const MostListed = 100

// TooMany is the message of a finding that stands for the rest of its rule's.
const TooMany = "This rule has more findings than are listed."

// An Unlisted finding repeats a listed one that is no milder, or lies past
// [MostListed]. A report gives just enough of it for a baseline to know it again.
type Unlisted struct {
	Rule        string   `json:"rule"`
	Severity    Severity `json:"severity"`
	Fingerprint string   `json:"fingerprint"`
	Seal        string   `json:"seal"`
	Outside     bool     `json:"outside_bundles,omitempty"`
	Waived      bool     `json:"waived,omitempty"`
	// Whole is nil in a report that was read back from JSON.
	Whole *Finding `json:"-"`
}

// Hash gives the form of a fingerprint to some texts.
func Hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:12])
}

// Fold lists the worst finding of each group, up to [MostListed] of a rule, and keeps
// the rest in Unlisted. A waived finding never stands for one that counts.
func (r *Report) Fold() { r.list(r.Unfolded()) }

// Drop removes some of the report's own findings, listed or not. What one of them
// stood for is then listed in its place. It counts repeats of one another as one.
func (r *Report) Drop(drops func(Finding) bool) (count int) {
	groups := map[string]bool{}
	rest := slices.DeleteFunc(r.Unfolded(), func(f Finding) bool {
		if !drops(f) {
			return false
		}
		if f.Group == "" || !groups[f.Group] {
			count++
		}
		groups[f.Group] = true
		return true
	})
	if count > 0 {
		r.list(rest)
	}
	return count
}

// Unfolded returns all the report's own findings, listed or not.
func (r *Report) Unfolded() []Finding {
	var unlisted []Finding
	isFolded := map[string]bool{}
	for _, u := range r.Unlisted {
		if u.Whole != nil {
			unlisted, isFolded[u.Rule] = append(unlisted, *u.Whole), true
		}
	}
	isNotice := func(f Finding) bool { return f.Overflow && f.Seal == "" && isFolded[f.Rule] }
	return append(slices.DeleteFunc(slices.Clone(r.Findings), isNotice), unlisted...)
}

func (r *Report) list(all []Finding) {
	type key struct {
		name   string
		waived bool
	}
	r.Findings = all
	r.SortFindings()
	r.Findings, r.Unlisted = nil, nil
	isListed, counts := map[key]bool{}, map[key]int{}
	leaders := map[key]int{}
	for _, f := range all {
		f.Also = nil
		group, rule := key{f.Group, f.Waiver != nil}, key{f.Rule, f.Waiver != nil}
		if i, ok := leaders[group]; ok && f.Group != "" {
			r.Findings[i].noteRepeat(f)
		}
		if f.Group == "" || !isListed[group] {
			isListed[group] = true
			if counts[rule]++; counts[rule] <= MostListed {
				leaders[group], r.Findings = len(r.Findings), append(r.Findings, f)
				continue
			} else if counts[rule] == MostListed+1 && f.Severity >= Medium {
				r.Findings = append(r.Findings, noticeFor(f))
			}
		}
		r.Unlisted = append(r.Unlisted, Unlisted{f.Rule, f.Severity, f.Fingerprint, f.Seal, f.Outside, f.Waiver != nil, &f})
	}
	r.numberNewEvidence()
}

// noteRepeat adds the line of a serious finding that f stands for.
func (f *Finding) noteRepeat(repeat Finding) {
	if repeat.Severity < Medium || repeat.Misplaced || repeat.Overflow || len(f.Also) == MostListed {
		return
	}
	at := Place{repeat.Evidence[0].Path, repeat.Evidence[0].Line}
	if !slices.Contains(f.Also, at) && !slices.ContainsFunc(f.Evidence, func(e Evidence) bool { return at == Place{e.Path, e.Line} }) {
		f.Also = append(f.Also, at)
	}
}

// noticeFor says that a rule's findings go on, with f as the worst of the rest.
func noticeFor(f Finding) Finding {
	f.Message, f.Fingerprint, f.Seal, f.Group, f.Basis, f.Overflow = TooMany, Hash(f.Rule, "overflow"), "", "", Hashed, true
	f.Evidence = []Evidence{{Path: ".", Line: 1, Column: 1, EndLine: 1, EndColumn: 1}}
	return f
}
