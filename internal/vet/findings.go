package vet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret/frozen"
	"github.com/vetgate/vetgate/scan/text"
)

// mostUnlisted bounds, for each rule, the findings that are written up and not listed.
const mostUnlisted = 2000

// longestHashed bounds the text that is masked and hashed for one place.
const longestHashed = 8 << 10

// findingsOf sorts the claims worst first, groups the repeats, and adds the evidence. Repeats
// are left for [finding.Report.Fold], since a waiver or a baseline may take away what they repeat.
func findingsOf(target *fact.Target, claims []rules.Claim) []finding.Finding {
	isOutside := func(c rules.Claim) bool {
		owned, isFile := target.Owned[c.Marks[0].At.File]
		return isFile && !owned
	}
	claims = append(claims, scopeNote(target, claims, isOutside)...)
	slices.SortStableFunc(claims, func(a, b rules.Claim) int {
		x, y := a.Marks[0].At, b.Marks[0].At
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), fact.FalseFirst(isOutside(a), isOutside(b)),
			strings.Compare(x.File.Path, y.File.Path), cmp.Compare(x.Start, y.Start), strings.Compare(a.Rule.ID, b.Rule.ID),
			fact.FalseFirst(a.Tool() == "", b.Tool() == ""))
	})
	claims, leaders := grouped(claims)
	findings := make([]finding.Finding, len(claims))
	secrets := newMasker(target)
	places, seals := newLocator(), newSealer(target, claims, secrets)
	occurrences := map[string]int{}
	// Leaders are numbered first, so that a repeat never changes their fingerprints.
	for _, leads := range []bool{true, false} {
		for i, c := range claims {
			if leads != (leaders[i] == i) {
				continue
			}
			f := &findings[i]
			*f = finding.Finding{
				Rule: c.Rule.ID, Category: c.Rule.Category, Severity: c.Severity, Confidence: c.Rule.Confidence,
				Message: c.Message.String(), Fix: c.Rule.Fix, Outside: isOutside(c), Basis: basisOf(c),
			}
			for _, mark := range c.Marks {
				e := places.evidence(mark.At, secrets)
				e.Label, e.Step = fact.Show(mark.Label), mark.Step
				f.Evidence = append(f.Evidence, e)
			}
			f.Fingerprint = fingerprint(*f, c.Marks, occurrences)
			f.Seal, f.Group = seals.seal(*f, c.Marks), findings[leaders[i]].Fingerprint
		}
	}
	return findings
}

func basisOf(c rules.Claim) finding.Basis {
	at := c.Marks[0].At
	switch isGap := c.Rule.Category == finding.CategoryCoverage; {
	case isGap && at != fact.WholeTarget && at.File.Kind == fact.Unread && !strings.Contains(at.File.Path, fact.ArchiveSeparator):
		return finding.Unhashed
	case isGap || at.End == 0 || c.Rule.ID == "OBFUSCATED-CODE":
		return finding.Hashed
	}
	return finding.Quoted
}

// grouped gives for each sorted claim the index of the one that it repeats, or its own. It
// leaves out copies. Past mostUnlisted, one claim about the whole target stands for the rest.
func grouped(claims []rules.Claim) (kept []rules.Claim, leaders []int) {
	listed, unlisted := map[*rules.Rule][]int{}, map[*rules.Rule]int{}
	for _, c := range claims {
		leader, others := len(kept), listed[c.Rule]
		if i := slices.IndexFunc(others, func(k int) bool { return repeats(c, kept[k]) }); i >= 0 {
			leader = others[i]
		}
		switch {
		case leader < len(kept) && isCopy(c, kept[leader]):
			continue
		case leader == len(kept) && len(others) < finding.MostListed:
			listed[c.Rule] = append(others, leader)
		case unlisted[c.Rule] > mostUnlisted:
			continue
		case unlisted[c.Rule] == mostUnlisted:
			c.Message, c.Marks = rules.Phrase(finding.TooMany), []rules.Mark{{At: fact.WholeTarget}}
			fallthrough
		default:
			unlisted[c.Rule]++
		}
		kept, leaders = append(kept, c), append(leaders, leader)
	}
	return kept, leaders
}

// isCopy reports whether c has no place that kept does not show, and is milder or has the same words.
// The seal of kept covers all that is done at those places.
func isCopy(c, kept rules.Claim) bool {
	return (c.Severity < kept.Severity || c.Message.String() == kept.Message.String()) && !slices.ContainsFunc(c.Marks, func(m rules.Mark) bool {
		return !slices.ContainsFunc(kept.Marks, func(k rules.Mark) bool { return overlap(m.At, k.At) })
	})
}

// repeats reports whether a reader who is shown kept, which is no milder, can do without c.
func repeats(c, kept rules.Claim) bool {
	if c.Rule.Once && c.Message.String() == kept.Message.String() {
		return true
	}
	lead := c.Marks[0].At
	if c.Severity < kept.Severity {
		return slices.ContainsFunc(kept.Marks, func(m rules.Mark) bool { return overlap(lead, m.At) }) ||
			c.Severity == finding.Low && len(c.Marks) > 1 && len(kept.Marks) > 1 && overlap(c.Marks[1].At, kept.Marks[1].At)
	}
	return overlap(lead, kept.Marks[0].At) && (c.Message.String() == kept.Message.String() || lead.End > 0 && c.Severity > finding.Low)
}

func overlap(a, b fact.Span) bool {
	return a == b || a.File == b.File && a.Start < b.End && b.Start < a.End
}

// scopeNote explains why a critical finding does not block: no bundle owns its file.
func scopeNote(target *fact.Target, claims []rules.Claim, isOutside func(rules.Claim) bool) []rules.Claim {
	var outside *rules.Claim
	for i, c := range claims {
		switch {
		case c.Severity != finding.Critical:
		case !isOutside(c) || len(target.Bundles) == 0:
			return nil
		case outside == nil:
			outside = &claims[i]
		}
	}
	if outside == nil {
		return nil
	}
	message := "The critical findings lie outside the servers, skills, plugins and configs here, in files that are not an MCP target."
	return []rules.Claim{{Rule: rules.Find("NOT-A-TARGET"), Severity: finding.Medium, Message: rules.Phrase(message), Marks: []rules.Mark{{At: outside.Marks[0].At.File.Whole()}}}}
}

// fingerprint hashes the rule, the message, and the file and the marked text of
// each place, but no position. Findings that agree in all of those are numbered.
func fingerprint(f finding.Finding, marks []rules.Mark, occurrences map[string]int) string {
	parts := []string{f.Rule, frozenMask(marks[0].At.File, f.Message)}
	for i, e := range f.Evidence {
		parts = append(parts, e.Path, markedText(marks[i].At, f.Severity))
	}
	key := strings.Join(parts, "\x00")
	occurrences[key]++
	return finding.Hash(key, strconv.Itoa(occurrences[key]))
}

// markedText goes on where a serious finding's excerpt stops, or a change could hide
// behind padding or a line break. For a very long stretch, the file's hash stands in.
func markedText(at fact.Span, severity finding.Severity) string {
	window, mark := excerpt(at, func(start, end int) string { return frozenMask(at.File, at.File.Text[start:end]) })
	marked := string([]rune(window)[mark[0]:mark[1]])
	switch size := at.End - at.Start; {
	case severity < finding.Medium:
	case size > longestHashed:
		return string(at.File.Sum[:])
	case size > len(marked):
		marked = frozen.Mask(at.File.Text[at.Start:at.End])
	}
	return text.Squeeze(marked)
}
