package osv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// match checks the database's answer against what the record says that it covers.
// Where it does not say, or not legibly, the answer stands.
func (r *Record) match(p Package) (Match, bool) {
	listed := Match{Record: r, By: "listed by the database", Unordered: p.Version == ""}
	var unordered Match
	namesAny := false
	for _, affected := range affectedIn(r.entry) {
		named := affected.Object("package")
		ecosystem, name := named.Text("ecosystem"), named.Text("name")
		namesAny = namesAny || ecosystem != "" && name != ""
		if !strings.EqualFold(ecosystem, ecosystemNames[p.Ecosystem]) || !p.isCalled(name) {
			continue
		}
		versions, spans := rawjson.Field[[]string](affected, "versions"), spansOf(affected)
		if len(versions)+len(spans) == 0 {
			return listed, true
		}
		for _, version := range versions {
			if sign, ok := registry.Compare(p.Ecosystem, version, p.Version); ok && sign == 0 || version == p.Version && version != "" {
				return Match{Record: r, By: "version " + version}, true
			}
		}
		// Commits only repeat what versions say.
		hasVersions := len(versions) > 0 || slices.ContainsFunc(spans, span.isOfVersions)
		for _, span := range spans {
			switch covers, ordered := span.covers(p); {
			case covers:
				return Match{Record: r, By: span.String()}, true
			case !ordered && (span.isOfVersions() || !hasVersions):
				unordered = Match{Record: r, By: span.String(), Unordered: true}
			}
		}
		// No registry is asked which version such a name stands for, so it may be any.
		if p.Version == "" && packages.OnlyReported(p.Ecosystem) {
			unordered = Match{Record: r, By: "some of its versions", Unordered: true}
		}
	}
	if !namesAny {
		return listed, true
	}
	return unordered, unordered.Unordered
}

func (p Package) isCalled(name string) bool {
	canonical := func(name string) string {
		if p.Ecosystem == packages.Crates {
			name = strings.ReplaceAll(name, "_", "-")
		}
		return registry.Spec{Ecosystem: p.Ecosystem, Name: name}.Canonical()
	}
	return canonical(name) == canonical(p.Name)
}

// A span is one of a record's ranges.
type span struct {
	kind   string
	events []event
}

type event struct{ kind, version string }

// beginning comes before every version.
var beginning = event{"introduced", "0"}

func spansOf(affected rawjson.Object) (spans []span) {
	for _, written := range rawjson.Field[[]rawjson.Object](affected, "ranges") {
		spans = append(spans, spanOf(written))
	}
	return spans
}

func spanOf(written rawjson.Object) span {
	s := span{kind: written.Text("type")}
	for _, e := range rawjson.Field[[]rawjson.Object](written, "events") {
		for _, kind := range []string{"introduced", "fixed", "last_affected", "limit"} {
			if version := e.Text(kind); version != "" && version != "*" {
				s.events = append(s.events, event{kind, version})
			}
		}
	}
	return s
}

func (s span) isOfVersions() bool { return s.kind == "SEMVER" || s.kind == "ECOSYSTEM" }

func (s span) String() string {
	var words []string
	for _, e := range s.events {
		words = append(words, e.kind+" "+e.version)
	}
	return strings.Join(words, ", ")
}

// covers follows the evaluation that the OSV schema gives.
func (s span) covers(p Package) (covers, ordered bool) {
	switch {
	case !s.isOfVersions(), !slices.ContainsFunc(s.events, func(e event) bool { return e.kind == "introduced" }):
		return false, p.Version == ""
	case len(s.events) == 1 && s.events[0] == beginning:
		return true, true
	case p.Version == "":
		return false, true
	}
	ordered = true
	compare := func(a, b event) int {
		if a == beginning || b == beginning {
			return fact.FalseFirst(a != beginning, b != beginning)
		}
		sign, ok := registry.Compare(p.Ecosystem, a.version, b.version)
		ordered = ordered && ok
		return sign
	}
	// At one version, a range is fixed before the next opens, and opens before it ends.
	rank := map[string]int{"introduced": 1, "last_affected": 2}
	events := slices.SortedFunc(slices.Values(s.events), func(a, b event) int { return cmp.Or(compare(a, b), rank[a.kind]-rank[b.kind]) })
	hasLimit, isUnderLimit := false, false
	for _, e := range events {
		switch sign := compare(event{version: p.Version}, e); {
		case e.kind == "introduced" && sign >= 0:
			covers = true
		case e.kind == "fixed" && sign >= 0, e.kind == "last_affected" && sign > 0:
			covers = false
		case e.kind == "limit":
			hasLimit, isUnderLimit = true, isUnderLimit || sign < 0
		}
	}
	return covers && ordered && (!hasLimit || isUnderLimit), ordered
}
