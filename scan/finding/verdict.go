package finding

import "slices"

// A Verdict answers "may this be installed?".
type Verdict string

// The verdicts, best first.
const (
	Vetted       Verdict = "VETTED"
	Review       Verdict = "REVIEW"
	DoNotInstall Verdict = "DO-NOT-INSTALL"
)

// Rank is higher for a worse verdict: 0 for VETTED, and -1 for what is no verdict.
func (v Verdict) Rank() int { return slices.Index([]Verdict{Vetted, Review, DoNotInstall}, v) }

// Decide gives the verdict of the worst finding. Nothing adds up to a block.
func Decide(findings []Finding) Verdict {
	verdict := Vetted
	for _, f := range findings {
		switch {
		case f.Waiver != nil:
		case f.Severity == Critical && !f.Outside:
			return DoNotInstall
		case f.Severity >= Medium:
			verdict = Review
		}
	}
	return verdict
}

var points = [...]int{Low: 2, Medium: 12, High: 30, Critical: 60}

// Score ranks targets from 0 to 100 and decides nothing. Each rule counts once,
// at its worst grade.
func Score(findings []Finding) int {
	worst := map[string]Severity{}
	for _, f := range findings {
		if f.Waiver == nil {
			worst[f.Rule] = max(worst[f.Rule], f.Severity)
		}
	}
	total := 0
	for _, severity := range worst {
		total += points[severity]
	}
	return min(total, 100)
}
