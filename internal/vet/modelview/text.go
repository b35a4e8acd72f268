package modelview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

// Text gives the verdict, the findings that decide it, and any suggestion, in a few lines.
func Text(r *finding.Report) string {
	const mostReasons = 8
	reasons := reasonsOf(r, nil)
	slices.SortStableFunc(reasons, func(a, b reason) int { return cmp.Compare(b.Severity, a.Severity) })
	lines := []string{"vetgate: " + string(r.Verdict())}
	for _, reason := range reasons[:min(len(reasons), mostReasons)] {
		lines = append(lines, reason.line(r.Target.Source))
	}
	if len(reasons) > mostReasons {
		lines = append(lines, fmt.Sprintf("- and %d more", len(reasons)-mostReasons))
	}
	if suggested := suggestion(r); suggested != "" {
		lines = append(lines, "Suggested instead: "+suggested)
	}
	return strings.Join(lines, "\n")
}

// A reason is a finding that stands in the way of VETTED, and the part that has it, if any.
type reason struct {
	finding.Finding
	part *finding.Report
}

func reasonsOf(r, part *finding.Report) (reasons []reason) {
	for _, f := range r.Findings {
		if f.IsSerious() {
			reasons = append(reasons, reason{f, part})
		}
	}
	for i := range r.Parts {
		reasons = append(reasons, reasonsOf(&r.Parts[i], &r.Parts[i])...)
	}
	return reasons
}

func (r reason) line(asked string) string {
	f := withoutQuotes(r.Finding, asked)
	var subject, place string
	if r.part != nil {
		subject = partName(r.part, asked) + ": "
	}
	if rule, e := rules.Find(f.Rule), f.Evidence[0]; e.Path != "." && (rule == nil || !rule.OwnWords) {
		place = fmt.Sprintf(", at %s:%d", e.Path, e.Line)
	}
	return fmt.Sprintf("- %s%s (%s%s): %s", subject, f.Rule, f.Severity, place, f.Message)
}
