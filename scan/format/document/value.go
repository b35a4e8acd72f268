// Package document reads JSON, YAML and TOML into one tree that knows where
// each value stands. Keys match exactly, and a repeated key is kept and noted.
package document

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A Value is a scalar, a list, a map or null. Its methods accept nil, which stands
// for a value that is absent.
type Value struct {
	Kind Kind
	// Text is a scalar's value: "true" and "3" as much as a string.
	Text string
	At   fact.Span
	// Key and KeyAt are set for a member of a map.
	Key      string
	KeyAt    fact.Span
	Children []*Value
}

// Kind is the shape of a value.
type Kind uint8

// The kinds of value.
const (
	Scalar Kind = iota
	List
	Map
	Null
)

// The parsers recurse for each level, and take some 500 bytes for each value.
const maxDepth, maxValues = 200, 400_000

var (
	errTooDeep = errors.New("it is nested too deeply")
	errTooMany = errors.New("it holds over 400,000 values")
)

// count returns how often any of the marks stands in s.
func count(s string, marks ...string) (n int) {
	for _, mark := range marks {
		n += strings.Count(s, mark)
	}
	return n
}

// Parse reads text in one of the three languages.
func Parse(language fact.Language, text fact.Snippet) (*Value, error) {
	switch language {
	case fact.YAML:
		return parseYAML(text)
	case fact.TOML:
		return parseTOML(text)
	default:
		return parseJSON(text, plainJSON)
	}
}

// Get follows a path of keys. Of repeated keys the last counts, as in the clients.
func (v *Value) Get(path ...string) *Value {
	for _, key := range path {
		var next *Value
		for member := range v.Members() {
			if member.Key == key {
				next = member
			}
		}
		v = next
	}
	return v
}

// First returns the member with the first of the keys that is present and not null.
func (v *Value) First(keys ...string) *Value {
	for _, key := range keys {
		if member := v.Get(key); member != nil && member.Kind != Null {
			return member
		}
	}
	return nil
}

// Members yields the members of a map.
func (v *Value) Members() iter.Seq[*Value] { return v.children(Map) }

// Items yields the items of a list.
func (v *Value) Items() iter.Seq[*Value] { return v.children(List) }

// Each yields the members of a map or the items of a list.
func (v *Value) Each() iter.Seq[*Value] {
	if v.Is(Map) {
		return v.Members()
	}
	return v.Items()
}

func (v *Value) children(kind Kind) iter.Seq[*Value] {
	var children []*Value
	if v.Is(kind) {
		children = v.Children
	}
	return slices.Values(children)
}

// Walk calls visit on v and on everything inside it.
func (v *Value) Walk(visit func(*Value)) {
	if v != nil {
		visit(v)
		for _, child := range v.Children {
			child.Walk(visit)
		}
	}
}

// Select follows a dotted path in which "*" stands for every member or item.
// A key may itself hold dots, as VS Code's do, and every repeat of a key is taken.
func (v *Value) Select(path string) []*Value {
	step, rest, more := strings.Cut(path, ".")
	var found []*Value
	for child := range v.Each() {
		switch {
		case child.Key == path:
			found = append(found, child)
		case step != "*" && child.Key != step:
		case more:
			found = append(found, child.Select(rest)...)
		default:
			found = append(found, child)
		}
	}
	return found
}

// Is reports whether v is present and of the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// String returns a scalar's text, and "" for anything else.
func (v *Value) String() string { return v.Snippet().Text }

// Snippet returns a scalar's text and place.
func (v *Value) Snippet() fact.Snippet {
	if v == nil {
		return fact.Snippet{}
	}
	return fact.Snippet{Text: v.Text, At: v.At}
}

// Strings returns a scalar, or the scalars of a list.
func (v *Value) Strings() []string {
	if v.Is(Scalar) {
		return []string{v.Text}
	}
	var all []string
	for item := range v.Items() {
		all = append(all, item.Text)
	}
	return all
}

// IsFlat reports whether v is absent, null, a scalar or a list of scalars.
func (v *Value) IsFlat() bool {
	return v == nil || v.Kind != Map && !slices.ContainsFunc(v.Children, func(item *Value) bool { return item.Kind == List || item.Kind == Map })
}

// Duplicates lists the members whose key an earlier member of the same map has.
func (v *Value) Duplicates() []*Value {
	var repeated []*Value
	v.Walk(func(m *Value) {
		seen := map[string]bool{}
		for member := range m.Members() {
			if seen[member.Key] {
				repeated = append(repeated, member)
			}
			seen[member.Key] = true
		}
	})
	return repeated
}
