package registry

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// pick lists the versions that the installer could take. One may not be in the packument.
func (p packument) pick(wanted string, choice Choice) ([]string, error) {
	if version, ok := npmExact(wanted); ok {
		return []string{version}, nil
	}
	var all []string
	for _, cutoff := range choice.cutoffs() {
		versions, err := p.pickBefore(cutoff, wanted, choice)
		if err != nil {
			return nil, err
		}
		all = append(all, versions...)
	}
	if choice.Tag != "" && choice.MayIgnoreTag {
		choice.Tag = ""
		usual, err := p.pick(wanted, choice)
		return fact.Distinct(append(all, usual...)), err
	}
	if len(all) == 0 && len(choice.Cutoffs) > 0 { // what is too new is not missing
		return p.pickBefore(time.Time{}, wanted, choice)
	}
	return fact.Distinct(all), nil
}

// pickBefore follows npm-pick-manifest, and the simpler rules of the other installers.
func (p packument) pickBefore(cutoff time.Time, wanted string, choice Choice) ([]string, error) {
	counts := func(version string) bool {
		return p.records[version] != nil && (cutoff.IsZero() || !p.times.Time(version).After(cutoff))
	}
	within, isRange := npmRange(wanted)
	if !isRange {
		tagged := p.tags.Text(wanted)
		if _, isVersion := npmRange("<=" + tagged); counts(tagged) || !isVersion || p.records[tagged] == nil {
			return []string{tagged}, nil
		}
		return p.pickBefore(cutoff, "<="+tagged, choice)
	}
	var tagged []string
	if version := p.tags.Text(choice.tag()); counts(version) && (wanted == "" || wanted == "*" || within.Match(version)) {
		tagged = []string{version}
	}
	fits := func() []string {
		return p.sorted(choice, func(version string) bool { return within.Match(version) && counts(version) })
	}
	if choice.Installer == "npm" || choice.Installer == "" {
		return p.pickByEngines(tagged, fits, choice)
	}
	// To the others, a bare name is the tag, and engines play no part.
	if wanted == "" && len(tagged) > 0 && !choice.Lowest {
		return tagged, nil
	}
	if wanted == "" && len(tagged) == 0 && p.records[p.tags.Text(choice.tag())] != nil {
		return p.pickBefore(cutoff, choice.tag(), choice)
	}
	// yarn 2 and later take the highest fit, and pnpm avoids what is deprecated.
	if len(tagged) > 0 && choice.Installer != "yarn" && !choice.Lowest && p.deprecated(tagged[0]) == "" {
		return tagged, nil
	}
	ranked := fits()
	all := slices.Concat(tagged, ranked[:min(1, len(ranked))])
	if i := slices.IndexFunc(ranked, func(version string) bool { return p.deprecated(version) == "" }); i >= 0 && choice.Installer == "pnpm" {
		all = append(all, ranked[i])
	}
	return all, nil
}

// sorted lists the versions that pass a test, best first.
func (p packument) sorted(choice Choice, passes func(version string) bool) []string {
	var versions []string
	for version := range p.records {
		if passes(version) {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(choice.direction()*semver.NPM.Compare(b, a), cmp.Compare(b, a)) })
	return versions
}

// pickByEngines prefers a version whose engines fit, then one that is not deprecated, then the tagged one.
func (p packument) pickByEngines(tagged []string, fits func() []string, choice Choice) ([]string, error) {
	var best string // for a runtime that no version is for
	ranked := func(yield func(string, demand) bool) {
		if len(tagged) > 0 && p.deprecated(tagged[0]) == "" && !p.offer(tagged[0], yield) {
			return
		}
		versions := fits()
		for _, deprecated := range []bool{false, true} {
			for _, version := range versions {
				if (p.deprecated(version) != "") != deprecated {
					continue
				}
				if best = cmp.Or(best, version); !p.offer(version, yield) {
					return
				}
			}
		}
	}
	runtimes := choice.Runtimes
	if runtimes == nil {
		runtimes = nodesInUse
	}
	taken, isSure, err := contenders(ranked, runtimes, npmHolds)
	switch {
	case !isSure && best != "":
		taken = append(taken, best)
	case len(taken) == 0:
		taken = tagged
	}
	return taken, err
}

// offer yields a version with its engines, unless no npm in use meets them.
func (p packument) offer(version string, yield func(string, demand) bool) bool {
	engines := p.records.Object(version).Object("engines")
	d := demand{runtime: engineRange(engines["node"])}
	if within := engineRange(engines["npm"]); within != "" {
		npms := samples(npmsInUse, within[:min(len(within), longestRange)])
		if !slices.ContainsFunc(npms, func(npm string) bool { return npmHolds(within, npm) != never }) {
			return true
		}
		if slices.ContainsFunc(npms, func(npm string) bool { return npmHolds(within, npm) != always }) {
			d.doubt = within
		}
	}
	return yield(version, d)
}

// engineRange gives a value that is no string as it is written, which is no range.
func engineRange(value json.RawMessage) string {
	var within string
	if len(value) > 0 && json.Unmarshal(value, &within) != nil {
		return "(" + string(value) + ")"
	}
	return strings.TrimSpace(within)
}

const (
	partialVersion = `v?(?:[xX*](?:\.[xX*]){0,2}|(?:0|[1-9]\d{0,5})(?:\.(?:0|[1-9]\d{0,5})){0,2}|(?:0|[1-9]\d{0,5})(?:\.(?:0|[1-9]\d{0,5}))?(?:\.[xX*]){1,2})`
	comparator     = `(?:[<>]=?|[=^~])? *` + partialVersion
	comparators    = `(?:` + partialVersion + ` - ` + partialVersion + `|` + comparator + `(?: +` + comparator + `)*)`
)

var plainRange = text.Lazy(`^` + comparators + `(?: *\|\| *` + comparators + `)*$`)

// npmHolds is sure only of a range in npm's documented grammar, since parsers differ on the rest.
func npmHolds(within, version string) likelihood {
	if constraint, ok := npmRange(within); ok && plainRange().MatchString(within) {
		return holdsFor([]string{version}, constraint.Match)
	}
	return perhaps
}
