package planner

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// choose works out from the step's settings how its installer picks a release.
func (s *step) choose() *registry.Choice {
	c := &registry.Choice{
		Installer: s.Tool, Runtimes: s.runtimes(), Platform: s.platform(), Cutoffs: s.cutoffs(),
		PreferBinary: s.isOn("prefer-binary"), IgnoresPython: s.isOn("any-python"),
	}
	if s.Ecosystem == fact.NPM {
		c.Registries = s.scopeRegistries()
	}
	isGiven := map[string]bool{}
	for _, set := range s.settings() {
		isGiven[set.meaning] = isGiven[set.meaning] || !set.origin.isUsers()
		if !s.apply(set, c) || isListed("exclusive-settings", set.meaning) && !set.origin.isUsers() && s.mayNotHold(set) {
			s.notFollowed(set)
		}
	}
	if isGiven["proxy"] && isGiven["trust"] {
		s.unresolved(s.at, "packages may come from a proxy that is trusted to stand in for the registry")
	}
	return c
}

var dropsVariables = text.Lazy(`\b(sudo|doas|su|unset)\b|\benv +-`)

// mayNotHold reports whether the installer may run without a setting that the gate has seen.
func (s *step) mayNotHold(set setting) bool {
	switch set.origin {
	case earlierStep:
		return !s.isStraight()
	case projectFile: // a client starts a server from a folder of its own choosing
		return s.server != nil || s.inContainer
	case commandOption, listOption:
		return false
	}
	return s.inContainer || set.origin == userVariable && s.server != nil || s.isDisturbed && dropsVariables().MatchString(s.at.File.Text[:s.at.End])
}

// apply puts a setting into a choice, and reports whether it knows how.
func (s *step) apply(set setting, c *registry.Choice) bool {
	switch value := set.Value.Text; set.meaning {
	case "", "unknown":
		return set.origin.isUsers()
	case "source": // see nodeRegistries and pythonIndexes
		return set.origin != projectFile || s.Tool != "pip"
	case "proxy", "trust", "exempt":
		return true
	case "shell":
		return set.origin.isUsers() || shell.IsShell(shell.ProgramName(value)) && (!strings.ContainsAny(value, `/\`) || s.holdsTools(value))
	case "yarn":
		return set.origin.isUsers() || matches(".yarn/releases/yarn-*js", path.Clean(value))
	case "tag":
		leavesAnother := s.mayNotHold(set) && c.Tag != "" && c.Tag != value
		c.Tag, c.MayIgnoreTag = value, s.Tool != "npm" || s.mayNotHold(set)
		return value != "" && isLiteral(value) && !leavesAnother
	case "python":
		c.NamesTarget = c.NamesTarget || s.Tool != "uv" && set.Key == "python-version"
	case "pre":
		c.Prerelease = set.isOn()
	case "prerelease":
		c.Prerelease = value == "allow"
	case "resolution":
		c.Lowest, c.LowestBelow = value == "lowest" || value == "lowest-direct", value == "lowest"
		return c.Lowest || value == "highest"
	case "no-binary":
		c.NoBinary = append(c.NoBinary, packagesIn(set)...)
	case "only-binary":
		c.OnlyBinary = append(c.OnlyBinary, packagesIn(set)...)
	}
	return isLiteral(set.Value.Text) || set.meaning == "python"
}

func isLiteral(value string) bool { return !fact.HasHole(value) && !strings.Contains(value, "$") }

var plainKey = text.Lazy(`^[\w.-]{1,40}$`)

func (s *step) notFollowed(set setting) {
	what, at := "a setting", set.Value.At
	if plainKey().MatchString(set.Key) {
		what = fmt.Sprintf("the setting %q", set.Key)
	}
	if set.origin.isUsers() { // the line may hold a token
		at = s.at
	}
	s.unresolved(at, what+" may change what is installed, in a way that is not known")
}

// packagesIn reads the value of --no-binary or its kin, which in uv may be a switch for all packages.
func packagesIn(set setting) []string {
	switch {
	case !set.isOn():
		return []string{":none:"}
	case slices.Contains([]string{"true", "1", "yes", "on"}, strings.ToLower(set.Value.Text)):
		return []string{":all:"}
	}
	names := packages.Names(set.Value.Text)
	for i, name := range names {
		names[i] = normalPython(name)
	}
	return names
}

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

// ignoresLock reports whether the settings have the installer resolve afresh, though there is a lockfile.
func (s *step) ignoresLock(l lockfile.Lockfile) bool {
	if set, ok := s.last("lock"); ok && !set.isOn() {
		return true
	}
	if s.Tool != "uv" || s.isOn("frozen") {
		return (s.Tool == "pnpm" || s.Tool == "pipenv") && s.isOn("relock")
	}
	// uv notes in the lockfile the settings that made it, and drops it if they have changed.
	resolution, _ := s.last("resolution")
	prerelease, _ := s.last("prerelease")
	date, isDated := s.last("date", "dates")
	_, isPre := s.last("pre")
	return s.isOn("relock") || isPre || strings.TrimPrefix(resolution.Value.Text, "highest") != settings.Last(l.Settings, "resolution-mode").Text ||
		prerelease.Value.Text != settings.Last(l.Settings, "prerelease-mode").Text || isDated && (date.origin > projectFile || len(l.Settings) == 0)
}
