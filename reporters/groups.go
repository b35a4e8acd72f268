package reporters

import (
	"cmp"
	"slices"

	"github.com/vetgate/vetgate/scan/finding"
)

// A group is the findings of one rule that weigh the same. It reads as its first.
type group struct {
	finding.Finding
	// Cases has a list for each message, of the findings that give it.
	Cases [][]finding.Finding
	Size  int
}

// grouped keeps the order in which each group and each message first appears.
func grouped(findings []finding.Finding) (groups []*group) {
	type message struct {
		group *group
		words string
	}
	cases := map[message]int{}
	for _, f := range findings {
		i := slices.IndexFunc(groups, func(g *group) bool { return weighTheSame(g.Finding, f) })
		if i < 0 {
			i, groups = len(groups), append(groups, &group{Finding: f})
		}
		g := groups[i]
		at, seen := cases[message{g, f.Message}]
		if !seen {
			at, g.Cases = len(g.Cases), append(g.Cases, nil)
			cases[message{g, f.Message}] = at
		}
		g.Cases[at], g.Size = append(g.Cases[at], f), g.Size+1
	}
	return groups
}

func weighTheSame(a, b finding.Finding) bool {
	return a.Rule == b.Rule && a.Severity == b.Severity && slices.Equal(remarksOn(a), remarksOn(b)) &&
		(a.Waiver == b.Waiver || isWaived(a) && isWaived(b) && *a.Waiver == *b.Waiver)
}

// Remarks say how many findings there are, and what limits their weight.
func (g *group) Remarks() []string {
	if g.Size == 1 {
		return remarksOn(g.Finding)
	}
	return append([]string{count(g.Size, "finding")}, remarksOn(g.Finding)...)
}

// NextStep is what the reader can do about the group. Where something worse blocks the
// target, it is empty: advice on when to go ahead would contradict the verdict.
func (g *group) NextStep(verdict finding.Verdict) string {
	if isWaived(g.Finding) || verdict == finding.DoNotInstall && g.Severity < finding.Critical {
		return ""
	}
	return cmp.Or(g.Next, g.Fix)
}
