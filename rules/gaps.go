package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
)

// checkGaps is the check of a rule that reports one kind of gap. Its format
// takes the path and the reason.
func checkGaps(kind fact.GapKind, format string) func(*Pass) {
	return func(p *Pass) {
		for _, g := range p.Gaps {
			if g.Kind == kind {
				subject := brief(g.At.File.Path)
				if subject == "." {
					subject = "The target"
				}
				p.Report(medium, says(format, subject, Phrase(cut(g.Reason, longestReason)).inUnits()), at(g.At, "not examined")).isConfined = g.Confined
			}
		}
	}
}
