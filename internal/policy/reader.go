package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hbollon/go-edlib"
	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/scan/text"
)

// A reader takes checked values out of YAML nodes. It keeps the first fault and
// returns zero values for bad nodes, so that callers look at err once, at the
// end. A nil node is a key that was left out, and is no fault.
type reader struct {
	name string
	err  error
	// ruleIDs are the built-in rules' and the user's own.
	ruleIDs []string
	lines   map[string]int // for once
}

func (r *reader) place(n *yaml.Node) string { return fmt.Sprintf("%s:%d", r.name, n.Line) }

func (r *reader) failf(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s", r.place(n), fmt.Sprintf(format, args...))
	}
}

// once refuses the second node that would have the same fault.
func (r *reader) once(n *yaml.Node, fault string) {
	if line, seen := r.lines[fault]; seen {
		r.failf(n, "%s on line %d", fault, line)
	}
	r.lines[fault] = n.Line
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n == nil || resolve(n).ShortTag() == "!!null" }

type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's entries in the order of the file.
func (r *reader) pairs(n *yaml.Node, what string) []pair {
	if isNull(n) {
		return nil
	}
	if resolve(n).Kind != yaml.MappingNode {
		r.failf(n, "%s must be a mapping of keys to values", what)
		return nil
	}
	var pairs []pair
	for entry := range slices.Chunk(resolve(n).Content, 2) {
		pairs = append(pairs, pair{entry[0], entry[1]})
	}
	return pairs
}

// fields returns the values of a mapping that may have only the known keys.
func (r *reader) fields(n *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	for _, p := range r.pairs(n, what) {
		key := r.text(p.key, "a key")
		switch near := nearest(strings.ToLower(key), known); {
		case fields[key] != nil:
			r.failf(p.key, "key %q is already set on line %d", key, fields[key].Line)
		case slices.Contains(known, key):
			fields[key] = p.value
		case near != "":
			r.failf(p.key, "unknown key %q in %s; did you mean %q?", key, what, near)
		default:
			r.failf(p.key, "unknown key %q in %s; the keys are %s", key, what, strings.Join(known, ", "))
		}
	}
	return fields
}

func (r *reader) require(n *yaml.Node, what string, fields map[string]*yaml.Node, keys ...string) {
	for _, key := range keys {
		if fields[key] == nil {
			r.failf(n, "%s needs the key %q", what, key)
		}
	}
}

func (r *reader) list(n *yaml.Node, what string) []*yaml.Node {
	if isNull(n) {
		return nil
	}
	if resolve(n).Kind != yaml.SequenceNode {
		r.failf(n, "%s must be a list", what)
		return nil
	}
	return resolve(n).Content
}

// filledList is list, for a key that would mean something else if it were empty.
func (r *reader) filledList(n *yaml.Node, what string) []*yaml.Node {
	items := r.list(n, what)
	if n != nil && len(items) == 0 {
		r.failf(n, "%s is empty", what)
	}
	return items
}

// text returns a scalar as it is written, whatever type YAML would give it. An
// empty one is a fault: "path:" with nothing after it must not waive every path.
func (r *reader) text(n *yaml.Node, what string) string {
	switch {
	case n == nil:
	case resolve(n).Kind != yaml.ScalarNode:
		r.failf(n, "%s must be a single value; quote it if it starts with [ or {", what)
	case isNull(n) || strings.TrimSpace(resolve(n).Value) == "":
		r.failf(n, "%s is empty", what)
	default:
		return resolve(n).Value
	}
	return ""
}

// whole reads a number from zero up, or gives usual for a key that was left out.
func (r *reader) whole(n *yaml.Node, what string, usual int) int {
	if n == nil {
		return usual
	}
	written := r.text(n, what)
	const bits = 20 // a little over a million
	number, err := strconv.ParseUint(written, 10, bits)
	if err != nil {
		r.failf(n, "%s must be a whole number from 0 to a million, not %q", what, written)
	}
	return int(number)
}

// choice reads one of a few words, in any case. The first is for a key that was left out.
func (r *reader) choice(n *yaml.Node, what string, choices ...string) string {
	if n == nil {
		return choices[0]
	}
	written := r.text(n, what)
	if !slices.Contains(choices, strings.ToLower(written)) {
		r.failf(n, "%s %q is not one of %s", what, written, strings.Join(choices, ", "))
	}
	return strings.ToLower(written)
}

// address reads an http or https URL.
func (r *reader) address(n *yaml.Node, what string) string {
	written := r.text(n, what)
	switch u, isHTTP := text.ParseHTTP(written); {
	case n == nil:
	case !isHTTP:
		r.failf(n, "%s must be an http or https URL", what)
	case u.User != nil:
		r.failf(n, "%s must not hold a login", what)
	}
	return written
}

// sentence is text on one line.
func (r *reader) sentence(n *yaml.Node, what string) string {
	return text.Squeeze(r.text(n, what))
}

func (r *reader) glob(n *yaml.Node, what string) string {
	pattern := r.text(n, what)
	if !doublestar.ValidatePattern(pattern) {
		r.failf(n, "%s %q is not a valid glob", what, pattern)
	}
	return pattern
}

// pathGlob is a glob on paths as reports give them. One that none can match is a fault.
func (r *reader) pathGlob(n *yaml.Node) string {
	pattern := r.glob(n, "path")
	switch {
	case strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "../"):
		r.failf(n, "path %q must be relative to the target, and inside it", pattern)
	case strings.HasSuffix(pattern, "/"):
		r.failf(n, "path %q matches no file; for a whole folder write %q", pattern, pattern+"**")
	}
	return strings.TrimPrefix(pattern, "./")
}

// nearest returns the choice that word is most likely a slip for, or "".
func nearest(word string, choices []string) string {
	best, fewest := "", len(word)/2+1
	for _, choice := range choices {
		if edits := edlib.OSADamerauLevenshteinDistance(word, choice); edits < fewest {
			best, fewest = choice, edits
		}
	}
	return best
}

func (r *reader) duration(n *yaml.Node, what string, usual time.Duration) time.Duration {
	if n == nil {
		return usual
	}
	written := r.text(n, what)
	d, err := time.ParseDuration(written)
	if err != nil || d <= 0 {
		r.failf(n, "%s must be a time above zero, such as 90s, not %q", what, written)
	}
	return d
}

// each reads the items of a list.
func each[T any](items []*yaml.Node, read func(*yaml.Node) T) (all []T) {
	for _, n := range items {
		all = append(all, read(n))
	}
	return all
}
