package shell

import (
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// isolate returns a function that undoes any change of the variables, under a watcher.
func (m *machine) isolate() func() {
	if m.watch == nil {
		return m.keepWorse()
	}
	variables, exported := m.copyVariables(), maps.Clone(m.watch.exported)
	return func() { m.variables, m.watch.exported = variables, exported }
}

// unsettle returns a function that makes unknown each variable that has since been given
// another value, under a watcher. It follows code that may not run.
func (m *machine) unsettle() func() {
	if m.watch == nil {
		return m.keepWorse()
	}
	before := m.copyVariables()
	return func() {
		for name, earlier := range before {
			if now := m.variables[name]; now.text != earlier.text {
				m.variables[name] = m.holeFor(name, fact.Union(now.origins, earlier.origins))
			}
		}
	}
}

func (m *machine) copyVariables() map[string]data {
	m.fuel -= len(m.variables) / 32
	return maps.Clone(m.variables)
}

// A binding is a value that a variable had.
type binding struct {
	name  string
	value data
}

// keepWorse returns a function that ends a scope in a scan. A variable that was set in it may
// still have its earlier value, so it gets the origins of both, and the text that matters more.
// An outer scope then has only that value to keep.
func (m *machine) keepWorse() func() {
	m.scopes++
	mark := len(m.replaced)
	return func() {
		for _, earlier := range slices.Backward(m.replaced[mark:]) {
			now := m.variables[earlier.name]
			if now.text != earlier.value.text && outweighs(earlier.value, now) {
				now.text = earlier.value.text
			}
			m.variables[earlier.name] = data{now.text, fact.Union(now.origins, earlier.value.origins)}
		}
		m.scopes, m.replaced = m.scopes-1, m.replaced[:mark]
	}
}

func outweighs(a, b data) bool {
	heavier := weight(a)
	return heavier > 0 && heavier > weight(b)
}

// weight ranks a value by the harm that a command could do with it.
func weight(d data) int {
	if fact.IsUnknown(d.text) {
		if d.holds(foreignCode) {
			return 2
		}
		return 0
	}
	first, _, _ := strings.Cut(d.text[:min(len(d.text), longestPath)], " ")
	switch {
	case tables().wrappable[roleOf(first)], tables().roles[first] == "eval":
		return 2
	case !strings.ContainsAny(first, "./"):
		return 0
	case fingerprints.Credentials.Holds(first), fingerprints.Startup.Holds(first):
		return 2
	case strings.Contains(first, "://") && isRemote(first):
		return 1
	}
	return 0
}
