package registry

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// The release lines that an unknown machine may have, newest first.
var (
	nodesInUse   = strings.Fields("27 26 25 24 23 22 21 20 19 18")
	npmsInUse    = strings.Fields("12 11 10 9")
	pythonsInUse = strings.Fields("3.15 3.14 3.13 3.12 3.11 3.10 3.9")
)

// InUse lists the release lines of Node or of Python that an unknown machine may have.
func InUse(eco fact.Ecosystem) []string {
	if eco == fact.NPM {
		return slices.Clone(nodesInUse)
	}
	return slices.Clone(pythonsInUse)
}

// A demand is what a release needs of the machine.
type demand struct {
	// runtime is a range of versions of Node or Python; empty for any.
	runtime string
	// doubt names whatever else it needs that the machine may lack.
	doubt string
}

// A rangeTest says whether a range holds a version.
type rangeTest func(within, version string) likelihood

// contenders follows an installer that takes the first release whose demand is met. It
// returns each that is first on some runtime, and whether every runtime is sure of one.
func contenders[T any](ranked iter.Seq2[T, demand], runtimes []string, holds rangeTest) (taken []T, isSure bool, err error) {
	const mostDemands = 200
	var seen []demand
	var sure []string // the ranges of the releases that nothing else can rule out
	isOpen := func(version string) bool {
		return !slices.ContainsFunc(sure, func(within string) bool { return within == "" || holds(within, version) == always })
	}
	open := samples(runtimes, "")
	for release, d := range ranked {
		if slices.Contains(seen, d) {
			continue
		}
		if seen = append(seen, d); len(seen) > mostDemands || len(taken) > mostPicks || len(d.runtime) > longestRange {
			return nil, false, errTooOpen
		}
		for _, version := range samples(runtimes, d.runtime) {
			if !slices.Contains(open, version) && isOpen(version) {
				open = append(open, version)
			}
		}
		if !slices.ContainsFunc(open, func(version string) bool { return d.runtime == "" || holds(d.runtime, version) != never }) {
			continue
		}
		if taken = append(taken, release); d.doubt == "" {
			sure = append(sure, d.runtime)
			if open = slices.DeleteFunc(open, func(version string) bool { return !isOpen(version) }); len(open) == 0 {
				return taken, true, nil
			}
		}
	}
	return taken, false, nil
}

const longestRange = 256

var rangeBound = text.Lazy(`(\d{1,6})(?:\.(\d{1,6}))?(?:\.(\d{1,6}))?`)

// samples lists versions that stand for all of the runtimes, as far as a range can tell
// them apart: the ends of each line, and both sides of each bound that falls within one.
func samples(runtimes []string, within string) []string {
	var all, bounds []string
	for _, m := range rangeBound().FindAllStringSubmatch(within, -1) {
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[2])
		patch, _ := strconv.Atoi(m[3])
		for _, v := range [][2]int{{minor, patch}, {minor, patch + 1}, {minor + 1, 0}} {
			bounds = append(bounds, fmt.Sprintf("%d.%d.%d", major, v[0], v[1]))
		}
	}
	for _, line := range runtimes {
		missing := max(0, 2-strings.Count(line, "."))
		all = append(all, line+strings.Repeat(".999", missing), line+strings.Repeat(".0", missing))
		for _, bound := range bounds {
			if strings.HasPrefix(bound, line+".") {
				all = append(all, bound)
			}
		}
	}
	return fact.Distinct(all)
}
