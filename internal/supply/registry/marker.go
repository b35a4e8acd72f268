package registry

import (
	"runtime"
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A likelihood is whether a PEP 508 marker holds. The interpreter is not known,
// and the install may be for a container, so there is a third answer.
type likelihood uint8

const (
	never likelihood = iota
	perhaps
	always
)

var markerToken = text.Lazy(`"[^"]*"|'[^']*'|[()]|[<>=!~]+|not\s+in\b|[\w.]+`)

// markerValues lists what a variable may hold: on this machine or on Linux, with any Python in use.
func markerValues(variable string) []string {
	switch variable {
	case "python_version":
		return strings.Fields("3.8 3.9 3.10 3.11 3.12 3.13 3.14 3.15")
	case "sys_platform":
		return []string{"linux", strings.Replace(runtime.GOOS, "windows", "win32", 1)}
	case "platform_system":
		return []string{"Linux", strings.ToUpper(runtime.GOOS[:1]) + runtime.GOOS[1:]}
	case "os_name":
		if runtime.GOOS == "windows" {
			return []string{"posix", "nt"}
		}
		return []string{"posix"}
	}
	return nil
}

type markerParser struct {
	tokens []string
	extras []string
}

// evaluateMarker takes what it cannot understand to hold perhaps.
func evaluateMarker(marker string, extras []string) likelihood {
	const mostTokens = 1000
	p := markerParser{markerToken().FindAllString(marker, mostTokens), extras}
	if len(p.tokens) == 0 {
		return always
	}
	if len(p.tokens) == mostTokens {
		return perhaps
	}
	holds := p.either()
	if len(p.tokens) > 0 {
		return perhaps
	}
	return holds
}

func (p *markerParser) take(token string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == token
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

func (p *markerParser) either() likelihood {
	holds := p.both()
	for p.take("or") {
		holds = max(holds, p.both())
	}
	return holds
}

func (p *markerParser) both() likelihood {
	holds := p.term()
	for p.take("and") {
		holds = min(holds, p.term())
	}
	return holds
}

func (p *markerParser) term() likelihood {
	if p.take("(") {
		defer p.take(")")
		return p.either()
	}
	if len(p.tokens) < 3 {
		return perhaps
	}
	variable, operator, value := p.tokens[0], p.tokens[1], p.tokens[2]
	p.tokens = p.tokens[3:]
	if value == "extra" {
		variable, value = value, variable
	}
	if !strings.ContainsAny(value[:1], `"'`) {
		return perhaps
	}
	value = strings.Trim(value, `"'`)
	if variable == "extra" && operator == "==" {
		return holdsFor([]string{value}, func(wanted string) bool {
			return slices.ContainsFunc(p.extras, func(extra string) bool {
				return fingerprints.NormalName(fact.PyPI, extra) == fingerprints.NormalName(fact.PyPI, wanted)
			})
		})
	}
	values := markerValues(variable)
	if versions, ok := parseRequirement(operator + value); ok && variable == "python_version" {
		return holdsFor(values, func(v string) bool { return versions.clauses[0].allows(pep440.MustParse(v)) })
	}
	if values != nil && (operator == "==" || operator == "!=") {
		return holdsFor(values, func(v string) bool { return (v == value) == (operator == "==") })
	}
	return perhaps
}

// holdsFor says whether a test holds for none of the values, for some or for all.
func holdsFor(values []string, holds func(string) bool) likelihood {
	switch {
	case !slices.ContainsFunc(values, holds):
		return never
	case slices.ContainsFunc(values, func(v string) bool { return !holds(v) }):
		return perhaps
	}
	return always
}
