// Package drift finds what differs between two lists of a server's definitions.
// Neither their order nor the layout of their JSON is a difference.
package drift

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/scan/fact"
)

// A Change is a definition that differs, in canonical form. A side that lacks it is nil.
type Change struct {
	Kind          fact.DefinitionKind
	Name          string
	Before, After jsonrpc.Value
}

// Between lists what is changed or new, and then what is gone. A name may have
// several forms, such as one for each protocol era: each is paired with the nearest.
func Between(before, after []fact.Entry) (changes []Change) {
	type key struct {
		kind fact.DefinitionKind
		name string
	}
	lost, gone := inOrder(Without(before, after)), map[key][]jsonrpc.Value{}
	for _, e := range lost {
		gone[key{e.Kind, e.Name}] = append(gone[key{e.Kind, e.Name}], jsonrpc.Value(e.JSON))
	}
	for _, e := range inOrder(Without(after, before)) {
		c := Change{Kind: e.Kind, Name: e.Name, After: jsonrpc.Value(e.JSON)}
		if forms := gone[key{e.Kind, e.Name}]; len(forms) > 0 {
			i := Nearest(forms, c.After)
			c.Before, forms[i] = forms[i], forms[0]
			gone[key{e.Kind, e.Name}] = forms[1:]
		}
		changes = append(changes, c)
	}
	for _, e := range lost {
		if forms := gone[key{e.Kind, e.Name}]; len(forms) > 0 {
			changes, gone[key{e.Kind, e.Name}] = append(changes, Change{e.Kind, e.Name, forms[0], nil}), forms[1:]
		}
	}
	return changes
}

// Nearest returns which of the first forms differs least from another.
func Nearest(forms []jsonrpc.Value, other jsonrpc.Value) int {
	if len(forms) > 1 && len(Leaves(Field{"", forms[1], other})) < len(Leaves(Field{"", forms[0], other})) {
		return 1
	}
	return 0
}

// Without returns the entries that are not among the known ones, each of which accounts for one.
func Without(entries, known []fact.Entry) []fact.Entry {
	// Lists that are the same to the byte spare all further comparing.
	if slices.EqualFunc(entries, known, func(a, b fact.Entry) bool { return a.Kind == b.Kind && bytes.Equal(a.JSON, b.JSON) }) {
		return nil
	}
	keyOf := func(e fact.Entry) string { return string(e.Kind) + fingerprints.Hash(canonical(e)) }
	count := map[string]int{}
	for _, e := range known {
		count[keyOf(e)]++
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e fact.Entry) bool {
		key := keyOf(e)
		count[key]--
		return count[key] >= 0
	})
}

// canonical relies on this: neither a server's list nor a lockfile is taken with an entry that has no such form.
func canonical(e fact.Entry) []byte {
	form, _ := fingerprints.Canonical(e.JSON)
	return form
}

func inOrder(entries []fact.Entry) []fact.Entry {
	for i, e := range entries {
		entries[i].JSON = canonical(e)
	}
	slices.SortFunc(entries, func(a, b fact.Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), bytes.Compare(a.JSON, b.JSON))
	})
	return entries
}
