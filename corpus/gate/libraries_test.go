package gate

import (
	"slices"
	"testing"

	"github.com/vetgate/vetgate/scan/finding"
)

func TestLibraries(t *testing.T) {
	s := openSet(t, "libraries")
	for _, c := range s.cases {
		report := s.gate(t, c.command)
		if decided := decidingRules(report); report.Verdict() != c.label || c.label != finding.Vetted && !slices.Contains(decided, c.rule) {
			t.Errorf("%s: %s by %s, and not %s by %s", c.command, report.Verdict(), decided, c.label, c.rule)
		}
	}
}
