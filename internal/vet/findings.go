package vet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/internal/order"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// mostForARule keeps a target from burying one finding under thousands of another.
const mostForARule = 100

// findingsOf sorts the claims worst first, drops repeats, and adds the evidence.
// Where a path can be waived, a claim in one file never stands for one in another.
func findingsOf(target *fact.Target, claims []rules.Claim, byFile bool) []finding.Finding {
	isOutside := func(c rules.Claim) bool {
		owned, isFile := target.Owned[c.Marks[0].At.File]
		return isFile && !owned
	}
	claims = append(claims, scopeNote(target, claims, isOutside)...)
	slices.SortStableFunc(claims, func(a, b rules.Claim) int {
		x, y := a.Marks[0].At, b.Marks[0].At
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), order.Bools(isOutside(a), isOutside(b)),
			strings.Compare(x.File.Path, y.File.Path), cmp.Compare(x.Start, y.Start), strings.Compare(a.Rule.ID, b.Rule.ID),
			order.Bools(!strings.HasPrefix(a.Message, "Tool "), !strings.HasPrefix(b.Message, "Tool ")))
	})
	var findings []finding.Finding
	occurrences := map[string]int{}
	places := newLocator()
	evidenceCount := 0
	for _, c := range distinct(claims, byFile) {
		f := finding.Finding{
			Rule: c.Rule.ID, Category: c.Rule.Category, Severity: c.Severity, Confidence: c.Rule.Confidence,
			Message: mask(c.Marks[0].At.File, c.Message), Fix: c.Rule.Fix, Outside: isOutside(c), Basis: basisOf(c),
		}
		for _, mark := range c.Marks {
			evidenceCount++
			e := places.evidence(mark.At)
			e.ID, e.Label, e.Step = "EV-"+strconv.Itoa(evidenceCount), fact.Show(mark.Label), mark.Step
			f.Evidence = append(f.Evidence, e)
		}
		f.Fingerprint = fingerprint(f, c.Marks, occurrences)
		findings = append(findings, f)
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

// distinct drops repeats from sorted claims, and caps those of each rule. What
// is serious beyond the cap gets one claim, which no waiver of a path can reach.
func distinct(claims []rules.Claim, byFile bool) []rules.Claim {
	var all []rules.Claim
	kept, overflowed := map[*rules.Rule][]rules.Claim{}, map[*rules.Rule]bool{}
	for _, c := range claims {
		switch isFull := len(kept[c.Rule]) == mostForARule; {
		case overflowed[c.Rule], isFull && c.Severity < finding.Medium:
		case slices.ContainsFunc(kept[c.Rule], func(k rules.Claim) bool { return repeats(c, k, byFile) }):
		case isFull:
			overflowed[c.Rule] = true
			c.Message, c.Marks = "This rule has more findings than are listed.", []rules.Mark{{At: fact.WholeTarget}}
			all = append(all, c)
		default:
			kept[c.Rule], all = append(kept[c.Rule], c), append(all, c)
		}
	}
	return all
}

// repeats reports whether c says nothing that kept, which is no milder, does not.
func repeats(c, kept rules.Claim, byFile bool) bool {
	if c.Rule.Once && c.Message == kept.Message && (!byFile || c.Marks[0].At.File == kept.Marks[0].At.File) {
		return true
	}
	lead := c.Marks[0].At
	if c.Severity < kept.Severity {
		return slices.ContainsFunc(kept.Marks, func(m rules.Mark) bool { return overlap(lead, m.At) }) ||
			c.Severity == finding.Low && len(c.Marks) > 1 && len(kept.Marks) > 1 && overlap(c.Marks[1].At, kept.Marks[1].At)
	}
	return overlap(lead, kept.Marks[0].At) && (c.Message == kept.Message || lead.End > 0 && c.Severity > finding.Low)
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
	return []rules.Claim{{Rule: rules.Find("NOT-A-TARGET"), Severity: finding.Medium, Message: message, Marks: []rules.Mark{{At: outside.Marks[0].At.File.Whole()}}}}
}

// fingerprint hashes the rule, the message, and the file and the marked text of
// each place, but no position. Findings that agree in all of those are numbered.
func fingerprint(f finding.Finding, marks []rules.Mark, occurrences map[string]int) string {
	parts := []string{f.Rule, f.Message}
	for i, e := range f.Evidence {
		parts = append(parts, e.Path, markedText(e, marks[i].At, f.Severity))
	}
	key := strings.Join(parts, "\x00")
	occurrences[key]++
	sum := sha256.Sum256([]byte(key + "\x00" + strconv.Itoa(occurrences[key])))
	return fmt.Sprintf("%x", sum[:12])
}

// markedText goes on where a serious finding's excerpt stops, or a change could hide
// behind padding or a line break. For a very long stretch, the file's hash stands in.
func markedText(e finding.Evidence, at fact.Span, severity finding.Severity) string {
	const longest = 8 << 10
	marked := string([]rune(e.Excerpt)[e.Mark[0]:e.Mark[1]])
	switch size := at.End - at.Start; {
	case severity < finding.Medium:
	case size > longest:
		return string(at.File.Sum[:])
	case size > len(marked):
		marked = secret.Mask(at.File.Text[at.Start:at.End])
	}
	return text.Squeeze(marked)
}
