package reporters

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vetgate/vetgate/scan/finding"
)

const shownRules = 10

var verdictsWorstFirst = []finding.Verdict{finding.DoNotInstall, finding.Review, finding.Vetted}

// A tally sums up a run. Of a target it keeps only what another could share with it.
type tally struct {
	targets, undecided, waived, baselined int

	verdicts map[finding.Verdict]int
	rules    map[string]ruleCount
	traits
}

// A ruleCount is how many targets a rule fired on, and its worst grade there.
type ruleCount struct {
	Rule    string
	Worst   finding.Severity
	Targets int
}

type verdictCount struct {
	Verdict finding.Verdict
	Targets int
}

func (v verdictCount) String() string { return number(v.Targets) + " " + string(v.Verdict) }

func (t *tally) add(r *finding.Report) {
	if t.targets == 0 {
		t.verdicts, t.rules = map[finding.Verdict]int{}, map[string]ruleCount{}
	}
	t.targets++
	t.traits.add(r)
	t.verdicts[r.Verdict()]++
	if decisionIn(r) == undecided {
		t.undecided++
	}
	t.baselined += baselined(r)

	fired := map[string]finding.Severity{}
	for _, f := range r.AllFindings() {
		switch {
		case isWaived(f):
			t.waived++
		case f.Severity > finding.Info:
			fired[f.Rule] = max(fired[f.Rule], f.Severity)
		}
	}
	for rule, grade := range fired {
		before := t.rules[rule]
		t.rules[rule] = ruleCount{escape(rule), max(before.Worst, grade), before.Targets + 1}
	}
}

// byVerdict lists the verdicts that were reached, worst first.
func (t *tally) byVerdict() (counts []verdictCount) {
	for _, verdict := range verdictsWorstFirst {
		if n := t.verdicts[verdict]; n > 0 {
			counts = append(counts, verdictCount{verdict, n})
		}
	}
	return counts
}

func (t *tally) commonestRules() []ruleCount { return first(t.rankedRules(), shownRules) }

// rankedRules puts the rules that decide verdicts first, and then the commonest.
func (t *tally) rankedRules() []ruleCount {
	return slices.SortedFunc(maps.Values(t.rules), func(a, b ruleCount) int {
		return cmp.Or(cmp.Compare(min(b.Worst, finding.Medium), min(a.Worst, finding.Medium)), cmp.Compare(b.Targets, a.Targets), cmp.Compare(b.Worst, a.Worst), cmp.Compare(a.Rule, b.Rule))
	})
}
