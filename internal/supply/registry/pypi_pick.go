package registry

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/scan/fact"
)

// A scenario is one way in which an install may go, of those that a Choice leaves open.
type scenario struct {
	Choice
	python      string
	on          system
	cutoff      time.Time
	prereleases bool
	// wheels and sources say which forms are allowed.
	wheels, sources bool
}

// scenarios lists every way in which the named project may be installed.
func (c Choice) scenarios(name string, wanted requirement) []scenario {
	all := []scenario{{Choice: c, prereleases: c.Prerelease || wanted.prerelease, wheels: true, sources: true}}
	if c.Runtimes == nil {
		c.Runtimes = pythonsInUse
	}
	all = vary(all, c.Runtimes, func(t *scenario, python string) { t.python = python })
	all = vary(all, c.Platform.systems(), func(t *scenario, on system) { t.on = on })
	all = vary(all, c.cutoffs(), func(t *scenario, cutoff time.Time) { t.cutoff = cutoff })
	if wanted.prerelease && !c.Prerelease { // installers differ on which specifiers admit them
		all = vary(all, []bool{true, false}, func(t *scenario, admits bool) { t.prereleases = admits })
	}
	covers := func(list []string) bool { return slices.Contains(list, name) || slices.Contains(list, ":all:") }
	var forms [][2]bool
	if covers(c.OnlyBinary) {
		forms = append(forms, [2]bool{true, false})
	}
	if covers(c.NoBinary) {
		forms = append(forms, [2]bool{false, true})
	}
	if forms == nil || slices.Contains(slices.Concat(c.NoBinary, c.OnlyBinary), ":none:") {
		forms = append(forms, [2]bool{true, true})
	}
	return vary(all, forms, func(t *scenario, form [2]bool) { t.wheels, t.sources = form[0], form[1] })
}

// vary repeats each scenario with each of the values.
func vary[T any](scenarios []scenario, values []T, set func(*scenario, T)) []scenario {
	var all []scenario
	for _, t := range scenarios {
		for _, value := range values {
			set(&t, value)
			all = append(all, t)
		}
	}
	return all
}

// An offer is a file, and a way in which it suits a scenario.
type offer struct {
	*candidate
	suit
}

// compareReleases orders files from worst to best, as pip does before it looks at a wheel's tags.
// Pre-releases come last unless they are admitted.
func (t scenario) compareReleases(a, b *candidate) int {
	return cmp.Or(
		fact.FalseFirst(a.yanked == "", b.yanked == ""),
		fact.FalseFirst(t.prereleases || !a.version.isPrerelease, t.prereleases || !b.version.isPrerelease),
		fact.FalseFirst(t.PreferBinary && a.isWheel(), t.PreferBinary && b.isWheel()),
		t.direction()*cmp.Compare(a.version.order, b.version.order),
		fact.FalseFirst(a.isWheel(), b.isWheel()),
	)
}

func (t scenario) compare(a, b offer) int {
	return cmp.Or(t.compareReleases(a.candidate, b.candidate), slices.Compare(a.rank[:], b.rank[:]), compareBuilds(a.candidate, b.candidate))
}

// pick lists the files that the installer could take in the scenario.
func (t scenario) pick(files []*candidate) ([]*candidate, error) {
	minor, _ := strconv.Atoi(strings.Split(t.python+".", ".")[1])
	var offers []offer
	for _, c := range files {
		if isAllowed := c.isWheel() && t.wheels || !c.isWheel() && t.sources; isAllowed && (t.cutoff.IsZero() || !c.uploaded.After(t.cutoff)) {
			for _, way := range c.suits(minor, t.on) {
				offers = append(offers, offer{c, way})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return t.compare(b, a) })
	ranked := func(yield func(*candidate, demand) bool) {
		for i, o := range offers {
			d := demand{o.requiresPython, o.doubt}
			if t.IgnoresPython {
				d.runtime = ""
			}
			if t.NamesTarget && d.runtime != "" && slices.ContainsFunc(pythonsInUse, func(python string) bool { return t.pythonHolds(d.runtime, python) != always }) {
				d.doubt += d.runtime
			}
			isTied := i+1 < len(offers) && offers[i+1].name != o.name && t.compare(o, offers[i+1]) == 0
			if isTied || o.isDoubtful || !t.cutoff.IsZero() && o.uploaded.IsZero() {
				d.doubt = o.name
			}
			if !yield(o.candidate, d) {
				return
			}
		}
	}
	taken, _, err := contenders(ranked, []string{t.python}, t.pythonHolds)
	return taken, err
}

// pythonHolds tests a Requires-Python. pip ignores one that is malformed, and uv may ignore an upper bound.
func (t scenario) pythonHolds(within, version string) likelihood {
	r, ok := parseRequirement(strings.Trim(within, ", "))
	python, err := pep440.Parse(version)
	if !ok || err != nil || !hasOperator(within) {
		return perhaps
	}
	holds := always
	for _, c := range r.clauses {
		switch {
		case c.allows(python):
		case t.Installer == "pip" || c.operator[0] == '>':
			return never
		default:
			holds = perhaps
		}
	}
	return holds
}

// pickFiles lists the files that could be installed, the likeliest first.
func pickFiles(files []*candidate, name string, wanted requirement, choice Choice) ([]*candidate, error) {
	fits := wanted.filter(files)
	usable := slices.DeleteFunc(slices.Clone(fits), func(c *candidate) bool { return c.yanked != "" && !wanted.pinned })
	taken, err := pickInEach(choice.scenarios(name, wanted), usable)
	if err != nil || len(fits) == 0 {
		return nil, err
	}
	plain := scenario{Choice: choice, prereleases: choice.Prerelease || wanted.prerelease}
	betterFirst := func(a, b *candidate) int { return plain.compareReleases(b, a) }
	if len(taken) == 0 { // what is yanked, too new or for another machine is not missing
		if taken, _ = pickInEach(Choice{IgnoresPython: true}.scenarios(name, wanted), fits); len(taken) == 0 {
			taken = fits
		}
		return []*candidate{slices.MinFunc(taken, betterFirst)}, nil
	}
	slices.SortStableFunc(taken, betterFirst)
	// An approval names one wheel of a release, so the same one leads whichever Python is here.
	if first := taken[0]; first.isWheel() && choice.Runtimes != nil && len(choice.Cutoffs) == 0 {
		choice.Runtimes = nil
		release := slices.DeleteFunc(usable, func(c *candidate) bool { return c.version.order != first.version.order || !c.isWheel() })
		usual, _ := pickInEach(choice.scenarios(name, wanted), release)
		taken = fact.Distinct(slices.Concat(usual[:min(1, len(usual))], taken))
	}
	return taken, nil
}

func pickInEach(scenarios []scenario, files []*candidate) ([]*candidate, error) {
	var all []*candidate
	for _, t := range scenarios {
		taken, err := t.pick(files)
		if err != nil {
			return nil, err
		}
		all = append(all, taken...)
	}
	return fact.Distinct(all), nil
}
