package registry

import (
	"fmt"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// A Spec is a package and the versions of it that would do.
type Spec struct {
	Ecosystem fact.Ecosystem
	Name      string
	// Version is as written and may be empty. For npm it is a version, range or tag.
	// For PyPI it is a specifier; a lone "==V" is held as "V".
	Version string
}

const (
	maxNameLen   = 214
	pep440Starts = "=<>!~"
)

var (
	npmName  = text.Lazy(`^(@[\w~-][\w.~-]*/[\w~-]|[A-Za-z0-9~-])[\w.~-]*$`)
	npmTag   = text.Lazy(`^[\w~-][\w.~-]*$`)
	npmFile  = text.Lazy(`(?i)\.(tgz|tar|tar\.gz)$`)
	pypiName = text.Lazy(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)
)

// ParseSpec reads npm:NAME[@VERSION] or pypi:NAME[EXTRAS][SPECIFIER].
// If s has neither prefix, ok is false and err is nil.
func ParseSpec(s string) (spec Spec, ok bool, err error) {
	prefix, word, ok := strings.Cut(s, ":")
	if spec.Ecosystem = fact.Ecosystem(prefix); !ok || spec.Ecosystem != fact.NPM && spec.Ecosystem != fact.PyPI {
		return Spec{}, false, nil
	}
	switch parts := packages.Split(spec.Ecosystem, word); {
	case parts.Flaw != "" || parts.Marker != "":
		spec.Name = word
	case spec.Ecosystem == fact.NPM:
		spec.Name, spec.Version = parts.Name, parts.Version
	default:
		spec.Name, spec.Version = parts.Name, packages.PEP440(parts.Version)
		if exact, isLone := strings.CutPrefix(spec.Version, "=="); isLone && exact != "" && !strings.ContainsAny(exact, "=,") {
			spec.Version = exact
		}
	}
	if err := spec.Validate(); err != nil {
		return Spec{}, true, err
	}
	return spec, true, nil
}

func hasOperator(specifier string) bool {
	return strings.IndexAny(specifier, pep440Starts) == 0
}

// String returns the form that ParseSpec reads.
func (s Spec) String() string {
	return fact.Source(s.Ecosystem, s.Name, s.Version)
}

// Validate says what is malformed. It also keeps a name from steering the request to another path.
func (s Spec) Validate() error {
	switch s.Ecosystem {
	case fact.NPM:
		if len(s.Name) > maxNameLen || !npmName().MatchString(s.Name) {
			return fmt.Errorf("%q is not an npm package name; write npm:NAME or npm:@SCOPE/NAME, with an optional @VERSION", s.Name)
		}
		if _, isRange := npmRange(s.Version); !isRange && (!npmTag().MatchString(s.Version) || npmFile().MatchString(s.Version)) {
			return fmt.Errorf("%q is not an npm version, range or tag; write one such as 1.2.3, ^1.2 or latest", s.Version)
		}
	case fact.PyPI:
		if len(s.Name) > maxNameLen || !pypiName().MatchString(s.Name) {
			return fmt.Errorf("%q is not a PyPI project name; write pypi:NAME or pypi:NAME==VERSION", s.Name)
		}
		if _, ok := parseRequirement(s.Version); !ok {
			return fmt.Errorf("%q is not a PEP 440 specifier; write one such as ==1.2.3 or >=1.2,<2", s.Version)
		}
	}
	return nil
}

// Canonical spells the name as its registry does. npm tells letter cases apart.
func (s Spec) Canonical() string {
	if s.Ecosystem == fact.NPM {
		return s.Name
	}
	return fingerprints.NormalName(s.Ecosystem, s.Name)
}

// Exact returns the one version that s can mean, or "".
func (s Spec) Exact() string {
	if s.Ecosystem == fact.NPM {
		version, _ := npmExact(s.Version)
		return version
	}
	if version, err := pep440.Parse(strings.TrimLeft(s.Version, "= ")); err == nil {
		return version.String()
	}
	return ""
}
