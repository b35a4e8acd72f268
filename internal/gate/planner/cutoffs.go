package planner

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetgate/vetgate/scan/text"
)

// ageUnits gives the unit of each meaning that is an age.
var ageUnits = map[string]time.Duration{"days": 24 * time.Hour, "minutes": time.Minute, "seconds": time.Second}

// cutoffs lists the times after which a release may be too new for the installer.
func (s *step) cutoffs() []time.Time {
	var all []time.Time
	add := func(set setting) {
		times := s.timesOf(set)
		if times == nil {
			s.notFollowed(set)
		}
		all = append(all, times...)
	}
	set, isSet := s.last("date", "days", "minutes", "seconds")
	if date, ok := s.last("date"); ok && date.origin == set.origin { // within one source, a date beats an age
		set = date
	}
	if isSet {
		add(set)
	}
	// An old installer passes over a setting that it does not know.
	isHeeded := s.Tool == "uv" || s.Tool == "npm" && (set.meaning == "date" || s.npmKnowsAges()) || s.Tool == "pip" && set.origin == commandOption
	isHeeded = isHeeded && isSet && !s.mayNotHold(set)
	for _, other := range s.settings() {
		switch {
		case other.meaning == "dates":
			other.Value.Text = other.Value.Text[strings.IndexByte(other.Value.Text, '=')+1:]
			add(other)
		case other.meaning == "exempt":
			isHeeded = false
		case other.meaning != "date" && ageUnits[other.meaning] == 0:
		case other.origin == earlierStep || s.mayNotHold(set): // "config set" may have set it in the project
			add(other)
		}
	}
	if len(all) > 0 && !isHeeded {
		all = append(all, time.Time{})
	}
	slices.SortFunc(all, func(a, b time.Time) int { return b.Compare(a) })
	return slices.CompactFunc(all, time.Time.Equal)
}

var span = text.Lazy(`(?i)^P?T?(\d+(?:\.\d+)?) ?(w|weeks?|d|days?|h|hours?|m|minutes?|)$`)

// timesOf reads a date or an age. It gives several times where the zone is open, and none for any other form.
func (s *step) timesOf(set setting) []time.Time {
	value := set.Value.Text
	if value == "null" || value == "false" || value == "" || value == "0" {
		return []time.Time{{}}
	}
	if m := span().FindStringSubmatch(value); m != nil {
		unit := ageUnits[set.meaning]
		if m[2] != "" { // npm's own ages and dates have no unit
			unit = map[string]time.Duration{"w": 7 * 24 * time.Hour, "d": 24 * time.Hour, "h": time.Hour, "m": time.Minute}[strings.ToLower(m[2][:1])]
		}
		n, _ := strconv.ParseFloat(m[1], 64)
		if age := n * float64(unit); unit != 0 && age < 1<<62 && (m[2] == "" || s.Tool != "npm") {
			return []time.Time{s.Now.Add(-time.Duration(age)).Truncate(time.Minute).UTC()}
		}
		return nil
	}
	if t, err := time.Parse(time.RFC3339, value); err == nil && !t.IsZero() {
		return []time.Time{t.UTC()}
	}
	var times []time.Time
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", time.DateTime} {
		for _, zone := range []*time.Location{time.UTC, s.Now.Location()} {
			t, err := time.ParseInLocation(layout, value, zone)
			if s.Tool == "uv" && layout == time.DateOnly { // it counts the whole day
				t = t.AddDate(0, 0, 1)
			}
			if err == nil && t.Year() > 1 {
				times = append(times, t.UTC())
			}
		}
	}
	return times
}
