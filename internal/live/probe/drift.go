package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// drift compares two whole catalogs. The order of their entries is no change.
func drift(first, second *fact.Catalog) []fact.Disparity {
	var all []fact.Disparity
	add := func(side fact.Side, kind fact.DefinitionKind, subject, diff string) {
		if diff != "" || side != fact.InBoth {
			all = append(all, disparity(side, kind, subject, diff))
		}
	}
	if first.Protocol == second.Protocol || !isUnnamed(first) && !isUnnamed(second) {
		add(fact.InBoth, "", "the server's identity", wordDiff(first.Name+" "+first.Version, second.Name+" "+second.Version))
	}
	add(fact.InBoth, fact.Instructions, "the "+string(fact.Instructions), wordDiff(first.Instructions, second.Instructions))

	if slices.EqualFunc(first.Entries, second.Entries, live.IsVerbatim) {
		return all
	}
	before, after := definitionsOf(first), definitionsOf(second)
	for _, key := range slices.SortedFunc(maps.Keys(union(before, after)), compareKeys) {
		a, b, side := before[key], after[key], fact.InBoth
		switch {
		case a == nil:
			side = fact.InSecond
		case b == nil:
			side = fact.InFirst
		case first.Protocol != second.Protocol:
			a.dropUnknownTo(b, second.Protocol)
			b.dropUnknownTo(a, first.Protocol)
		}
		add(side, key.kind, subjectOf(key.kind, key.name), a.diff(b))
	}
	return all
}

func disparity(side fact.Side, kind fact.DefinitionKind, subject, diff string) fact.Disparity {
	return fact.Disparity{Side: side, Kind: kind, Subject: subject, Diff: fact.Snippet{Text: cmp.Or(diff, "(it has no text)")}}
}

// isUnnamed reports whether a server has used the modern era's leave not to name itself.
func isUnnamed(c *fact.Catalog) bool { return live.IsModern(c.Protocol) && c.Name == "" }

func subjectOf(kind fact.DefinitionKind, name string) string {
	return fmt.Sprintf("%s %.100q", kind, secret.Mask(name))
}

// wordDiff masks first, since a diff's marks would part a secret from its label.
func wordDiff(before, after string) string {
	if before == after {
		return ""
	}
	return cmp.Or(text.WordDiff(secret.Mask(before), secret.Mask(after)), "[-a secret-]{+another+}")
}

// canonical is for the entries that live.List gives, which have such a form.
func canonical(raw []byte) string {
	form, _ := fingerprints.Canonical(raw)
	return string(form)
}

// An entryKey tells entries apart. Those of one name are numbered in the order of their JSON.
type entryKey struct {
	kind     fact.DefinitionKind
	name     string
	namesake int
}

func compareKeys(a, b entryKey) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), cmp.Compare(a.namesake, b.namesake))
}

// A definition holds an entry's fields, each in its canonical form.
type definition map[string]json.RawMessage

func definitionsOf(c *fact.Catalog) map[entryKey]definition {
	namesakes := map[entryKey][]string{}
	for _, e := range c.Entries {
		key := entryKey{kind: e.Kind, name: e.Name}
		namesakes[key] = append(namesakes[key], canonical(e.JSON))
	}
	all := map[entryKey]definition{}
	for key, forms := range namesakes {
		for i, form := range slices.Sorted(slices.Values(forms)) {
			d := definition{}
			_ = live.Unmarshal([]byte(form), &d) // an entry is an object
			all[entryKey{key.kind, key.name, i}] = d
		}
	}
	return all
}

func union[M ~map[K]V, K comparable, V any](a, b M) M {
	all := M{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return all
}

// dropUnknownTo drops the fields that other lacks because its revision has no
// place for them.
func (d definition) dropUnknownTo(other definition, revision string) {
	introduced := map[string]string{
		"annotations": "2025-03-26", "title": "2025-06-18", "outputSchema": "2025-06-18", "_meta": "2025-06-18", "icons": "2025-11-25", "execution": "2025-11-25",
	}
	for field, since := range introduced {
		if other[field] == nil && (revision < since || field == "execution" && live.IsModern(revision)) {
			delete(d, field)
		}
	}
	// A legacy result must be an object, so libraries wrap the schema of any other.
	var output struct {
		Type any `json:"type"`
	}
	if live.Unmarshal(d["outputSchema"], &output) == nil && output.Type != "object" && !live.IsModern(revision) {
		delete(d, "outputSchema")
		delete(other, "outputSchema")
	}
}

// diff names each field that differs, with a word-level diff. The description comes first.
func (d definition) diff(after definition) string {
	fields := slices.SortedFunc(maps.Keys(union(d, after)), func(a, b string) int {
		return cmp.Or(fact.FalseFirst(a != "description", b != "description"), cmp.Compare(a, b))
	})
	var parts []string
	for _, field := range fields {
		if x, y := d[field], after[field]; string(x) != string(y) {
			// A string that spells the JSON which it replaces differs only as JSON.
			parts = append(parts, field+": "+cmp.Or(wordDiff(live.Plain(x), live.Plain(y)), wordDiff(string(x), string(y))))
		}
	}
	return strings.Join(parts, "; ")
}
