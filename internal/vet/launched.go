package vet

import (
	"context"
	"errors"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/text"
)

// mostLaunched keeps a hostile config from ordering downloads without end.
const mostLaunched = 200

var (
	errOtherRegistry = errors.New("the config or its project takes it from a registry of its own choosing")
	errTooManyParts  = errors.New("the target launches over 200 packages")
)

// vetLaunched gives a report for each package that the target fetches and starts unasked.
func (v Vetter) vetLaunched(ctx context.Context, s Subject, target *fact.Target) []finding.Report {
	var sources []string
	refused := map[string]error{}
	for _, r := range target.Requirements {
		if r.Use != fact.Launched || !r.InRegistry() || !r.Context.Trigger.Unasked() {
			continue
		}
		if r.Ecosystem == fact.PyPI && r.Version == "latest" { // as uvx writes it
			r.Version = ""
		}
		source := fact.Show(fact.Source(r.Ecosystem, r.Name, r.Version))
		if _, seen := refused[source]; !seen {
			sources = append(sources, source)
			refused[source] = nil
			if len(sources) > mostLaunched {
				refused[source] = errTooManyParts
				break
			}
		}
		if choosesRegistry(target, r) || s.ChoosesRegistry != nil && s.ChoosesRegistry(r.At.File.Path, r) {
			refused[source] = errOtherRegistry
		}
	}
	return parallel.Map(sources, func(source string) finding.Report {
		if err := refused[source]; err != nil {
			return *v.Unread(source, err)
		}
		return *v.Fetch(ctx, source)
	})
}

// dependenciesOf lists what installing the target would take from a registry. A workspace supplies its own packages.
func dependenciesOf(target *fact.Target) (declared []fact.Requirement) {
	own := map[string]bool{}
	for _, p := range target.Packages {
		own[string(p.Ecosystem)+fingerprints.NormalName(p.Ecosystem, p.Name.Text)] = true
	}
	for _, r := range target.Requirements {
		isFetched := r.Use == fact.Depended || r.Use == fact.Installed && r.Context.Trigger.Unasked()
		if isFetched && r.InRegistry() && !own[string(r.Ecosystem)+fingerprints.NormalName(r.Ecosystem, r.Name)] {
			declared = append(declared, r)
		}
	}
	return declared
}

// registrySetting matches a flag or a variable that leads an installer to another
// registry, or to a file that may. npm takes any unique start of a flag's name.
var registrySetting = text.Lazy(`(?i)(?:^|[\s"'])(?:-i(?:[\s"'=]|$)|-[if][\s"'=]?https?:)|:registry|` +
	`--(?:reg(?:i|is|ist|istr|istry)?\b|(?:[\w-]+-)?index|find-links|(?:user|global)config|config-file)|` +
	`(?:npm|bun|yarn|pip|uv)_\w*(?:registry|index|find_links|(?:user|global)config|config_file)`)

// choosesRegistry reports whether a launch would get other bytes than the user's registry serves.
func choosesRegistry(target *fact.Target, r fact.Requirement) bool {
	var words []string
	for _, s := range target.Servers {
		if s.Launches(r) {
			words = append(words, s.Argv...)
			for _, variable := range s.Env {
				words = append(words, variable.Name)
			}
		}
	}
	if words == nil { // a hook or a script launches it
		start, end := text.LineAround(r.At.File.Text, r.At.Start, 4<<10)
		words = []string{r.At.File.Text[start:end]}
	}
	return registrySetting().MatchString(strings.Join(words, " "))
}
