package registry

import (
	"slices"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	specifierClause = text.Lazy(`^\s*(===|==|!=|~=|<=|>=|<|>)\s*([\w.!+-]+?)(\.\*)?\s*$`)
	releaseSegment  = text.Lazy(`^(\d+!)?\d+(\.\d+)*`)
)

// A requirement is a PEP 440 specifier. The zero value accepts every version.
type requirement struct {
	clauses []clause
	// pinned admits a yanked file (PEP 592).
	pinned bool
	// prerelease is set if the specifier names one, which admits them all.
	prerelease bool
}

type clause struct {
	operator  string
	specifier pep440.Specifiers
	// prefix is the number of release parts that a version needs for a prefix match; zero for other clauses.
	prefix int
}

func parseRequirement(s string) (requirement, bool) {
	var r requirement
	if s == "" {
		return r, true
	}
	if !hasOperator(s) {
		s = "==" + s
	}
	for part := range strings.SplitSeq(strings.ToLower(s), ",") {
		m := specifierClause().FindStringSubmatch(part)
		specifier, err := pep440.NewSpecifiers(part)
		if m == nil || err != nil {
			return requirement{}, false
		}
		operator, wildcard := m[1], m[3] != ""
		c := clause{operator: operator, specifier: specifier}
		if wildcard || operator == "~=" {
			c.prefix = strings.Count(m[2], ".") + 1
		}
		r.clauses = append(r.clauses, c)
		r.pinned = r.pinned || strings.HasPrefix(operator, "==") && !wildcard
		if v, err := pep440.Parse(m[2]); err == nil && operator != "!=" && v.IsPreRelease() {
			r.prerelease = true
		}
	}
	return r, true
}

// filter keeps the files whose versions meet r.
func (r requirement) filter(all []*candidate) []*candidate {
	meets := map[*pypiVersion]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		if _, known := meets[c.version]; !known {
			meets[c.version] = r.allows(c.version.Version)
		}
		return !meets[c.version]
	})
}

func (r requirement) allows(v pep440.Version) bool {
	return !slices.ContainsFunc(r.clauses, func(c clause) bool { return !c.allows(v) })
}

// Meets reports whether a Python release meets a specifier.
func (rel *Release) Meets(specifier string) bool {
	r, ok := parseRequirement(specifier)
	version, err := pep440.Parse(rel.Version)
	return ok && err == nil && r.allows(version)
}

// Both returns the specifier that a version meets if it meets all of these.
func Both(specifiers ...string) string {
	var clauses []string
	for _, s := range specifiers {
		if s != "" && !hasOperator(s) {
			s = "==" + s
		}
		clauses = append(clauses, strings.FieldsFunc(s, func(r rune) bool { return r == ',' })...)
	}
	return strings.Join(fact.Distinct(clauses), ",")
}

func (c clause) allows(v pep440.Version) (ok bool) {
	// The library indexes past the end of a version that is shorter than the
	// prefix. Padding avoids the known case; a publisher's version must not crash a scan in any other.
	defer func() { ok = recover() == nil && ok }()
	if c.prefix > 0 {
		written := v.String()
		release := releaseSegment().FindString(written)
		if missing := c.prefix - strings.Count(release, ".") - 1; missing > 0 {
			v = pep440.MustParse(release + strings.Repeat(".0", missing) + written[len(release):])
		}
	}
	return c.specifier.Check(v)
}
