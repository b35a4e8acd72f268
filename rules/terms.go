package rules

import (
	"time"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// Terms are the thresholds that a policy can set.
type Terms struct {
	// PopularDays and OtherDays are how old a release must be.
	PopularDays, OtherDays int
	// LookalikeDays is the age below which a look-alike project is blocked.
	LookalikeDays int
	// ImageFloors lists, by image, the lowest patched version of each branch.
	// An entry replaces the built-in floor of its branch.
	ImageFloors map[string][]string
}

// DefaultTerms hold where the policy is silent.
var DefaultTerms = Terms{PopularDays: 3, OtherDays: 30, LookalikeDays: 90}

// ReleaseDays is how old a release of a package must be.
func (t Terms) ReleaseDays(ecosystem fact.Ecosystem, name string) int {
	if fingerprints.IsPopular(ecosystem, name) {
		return t.PopularDays
	}
	return t.OtherDays
}

// IsYounger is false for a missing date, and for any date if days is zero.
func IsYounger(date time.Time, days int, today time.Time) bool {
	return days > 0 && !date.IsZero() && date.AddDate(0, 0, days).After(today)
}

// Original returns the package, or the scope, that the name which was asked for
// imitates. A name that is new or missing gets less benefit of the doubt.
func (t Terms) Original(s *fact.Reputation, today time.Time) (string, bool) {
	if s.Absence != fact.Present && s.Absence != fact.NoSuchVersion || IsYounger(s.Created, t.LookalikeDays, today) {
		return fingerprints.Resembles(s.Asked.Ecosystem, s.Name)
	}
	return fingerprints.Imitates(s.Asked.Ecosystem, s.Name)
}
