package vet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// mostUnlisted bounds, for each rule, the findings that are written up and not listed.
const mostUnlisted = 2000

// findingsOf sorts the claims worst first, groups the repeats, and adds the evidence. Repeats
// are left for [finding.Report.Fold], since a waiver or a baseline may take away what they repeat.
func findingsOf(target *fact.Target, claims []rules.Claim, stored ...policy.Stored) []finding.Finding {
	slices.SortStableFunc(claims, func(a, b rules.Claim) int {
		x, y := a.Marks[0].At, b.Marks[0].At
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), fact.FalseFirst(a.Outside, b.Outside), fact.FalseFirst(a.Misplaced, b.Misplaced),
			strings.Compare(x.File.Path, y.File.Path), cmp.Compare(x.Start, y.Start), strings.Compare(a.Rule.ID, b.Rule.ID),
			fact.FalseFirst(a.Tool() == "", b.Tool() == ""))
	})
	drafts := grouped(claims)
	findings := make([]finding.Finding, len(drafts))
	secrets, places, hashes := newMasker(target), locator{}, newFingerprinter()
	seals := newSealer(target, claims, secrets)
	for i, d := range drafts {
		f := &findings[i]
		*f = finding.Finding{
			Rule: d.Rule.ID, Category: d.Category, Severity: d.Severity, Confidence: d.Rule.Confidence,
			Message: d.Message.String(), Risk: d.Rule.Risk, Next: d.Rule.Next, Fix: d.Rule.Fix,
			Outside: d.Outside, Apart: d.Apart, Basis: basisOf(d.Claim), Overflow: d.isOverflow, Misplaced: d.Misplaced,
		}
		for _, mark := range d.Marks {
			e := places.evidence(mark.At, secrets)
			e.Label, e.Step = fact.Show(mark.Label), mark.Step
			f.Evidence = append(f.Evidence, e)
		}
		f.Fingerprint, _ = hashes.fingerprint(d.Claim, strings.Join(d.Message.Values(), "\n"))
		f.Seal, f.Group = seals.seal(*f, d.Marks), findings[d.leader].Fingerprint
	}
	recallFormer(findings, drafts, stored)
	return findings
}

func basisOf(c rules.Claim) finding.Basis {
	at := c.Marks[0].At
	switch isGap := c.Rule.Category == finding.CategoryCoverage; {
	case isGap && at == fact.WholeTarget && c.Rule.Stage == rules.OnAdvice, c.Rule.ID == rules.Rejected:
		return finding.Passing
	case isGap && at != fact.WholeTarget && at.File.Kind == fact.Unread && !strings.Contains(at.File.Path, fact.ArchiveSeparator):
		return finding.Unhashed
	case isGap || at.End == 0 || c.Rule.Opaque:
		return finding.Hashed
	}
	return finding.Quoted
}

// A draft is a claim that will be a finding.
type draft struct {
	rules.Claim
	// leader is the index of the draft that it repeats, or its own.
	leader     int
	isOverflow bool
}

// grouped leaves out copies among sorted claims, and puts those that will be listed first, so that no other
// changes their fingerprints. Past mostUnlisted, one claim about the whole target stands for the rest.
func grouped(claims []rules.Claim) (drafts []draft) {
	var rest []draft
	// seen has the listed claims, and those that only share the cause of one, which have repeats of their own.
	seen := map[*rules.Rule][]draft{}
	listed, unlisted := map[*rules.Rule]int{}, map[*rules.Rule]int{}
	for _, c := range claims {
		d, others := draft{Claim: c, leader: -1}, seen[c.Rule]
		repeated := slices.IndexFunc(others, func(kept draft) bool { return repeats(c, kept.Claim) })
		if repeated >= 0 {
			d.leader = others[repeated].leader
		} else if i := slices.IndexFunc(others, func(kept draft) bool { return c.SharesCause(&kept.Claim) }); i >= 0 && len(others)-listed[c.Rule] < finding.MostListed {
			d.leader = others[i].leader
			seen[c.Rule] = append(others, d)
		}
		switch {
		case repeated >= 0 && isCopy(c, others[repeated].Claim):
		case d.leader < 0 && listed[c.Rule] < finding.MostListed:
			d.leader = len(drafts)
			drafts, seen[c.Rule] = append(drafts, d), append(others, d)
			listed[c.Rule]++
		case unlisted[c.Rule] > mostUnlisted:
		case unlisted[c.Rule] == mostUnlisted:
			d.Message, d.Marks, d.isOverflow = rules.Phrase(finding.TooMany), []rules.Mark{{At: fact.WholeTarget}}, true
			fallthrough
		default:
			rest = append(rest, d)
			unlisted[c.Rule]++
		}
	}
	for _, d := range rest {
		if d.leader < 0 {
			d.leader = len(drafts)
		}
		drafts = append(drafts, d)
	}
	return drafts
}

func isAboutTheSame(a, b rules.Claim) bool {
	return slices.Equal(a.Message.Values(), b.Message.Values())
}

// isCopy reports whether c has no place that kept does not show, and is milder, has the same values
// or is about a part of its words. The seal of kept covers all that is done at those places.
func isCopy(c, kept rules.Claim) bool {
	part, whole := c.Marks[0].At, kept.Marks[0].At
	isQuoted := c.Rule.Category.IsAboutWords() && part.End > 0 && part.File == whole.File && whole.Start <= part.Start && part.End <= whole.End
	return (c.Severity < kept.Severity || isAboutTheSame(c, kept) || isQuoted) && !slices.ContainsFunc(c.Marks, func(m rules.Mark) bool {
		return !slices.ContainsFunc(kept.Marks, func(k rules.Mark) bool { return overlap(m.At, k.At) })
	})
}

// repeats reports whether a reader who is shown kept, which is no milder, can do without c.
func repeats(c, kept rules.Claim) bool {
	isTwin := c.Severity == kept.Severity && len(c.Marks) == 1 && areNeighbours(c.Marks[0].At, kept.Marks[0].At)
	if (c.Rule.Once || isTwin) && isAboutTheSame(c, kept) {
		return true
	}
	if c.Severity == kept.Severity && haveOneCause(c, kept) {
		return true
	}
	lead := c.Marks[0].At
	if c.Severity < kept.Severity {
		return slices.ContainsFunc(kept.Marks, func(m rules.Mark) bool { return overlap(lead, m.At) }) ||
			c.Severity == finding.Low && len(c.Marks) > 1 && len(kept.Marks) > 1 && overlap(c.Marks[1].At, kept.Marks[1].At)
	}
	return overlap(lead, kept.Marks[0].At) && (isAboutTheSame(c, kept) || lead.End > 0 && c.Severity > finding.Low)
}

// haveOneCause reports whether two claims are about whole members of one archive, or about one list of a manifest.
func haveOneCause(a, b rules.Claim) bool {
	if a.Rule.Category == finding.CategoryManifest && len(a.Marks) > 1 && len(b.Marks) > 1 {
		return a.Marks[1].At == b.Marks[1].At
	}
	x, y := a.Marks[0].At, b.Marks[0].At
	archive, _, isMember := strings.Cut(x.File.Path, fact.ArchiveSeparator)
	return isMember && x.File.Kind == fact.Bytecode && y.File.Kind == fact.Bytecode && strings.HasPrefix(y.File.Path, archive+fact.ArchiveSeparator)
}

// areNeighbours reports whether two places are close together on one line, as a payload and the command that decodes it are.
func areNeighbours(a, b fact.Span) bool {
	const near = 1000
	start, end := min(a.End, b.End), max(a.Start, b.Start)
	return a.File == b.File && 0 < start && start <= end && end-start < near && !strings.Contains(a.File.Text[start:end], "\n")
}

func overlap(a, b fact.Span) bool {
	return a == b || a.File == b.File && a.Start < b.End && b.Start < a.End
}
