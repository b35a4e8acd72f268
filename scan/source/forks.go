package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/source/program"
)

// Code often picks a value by a flag, and in its next statement tests the flag again.
// Only a tool's input is ruled out that way: what could be a threat is kept from both sides.

// A fork is the latest condition that was followed both ways.
type fork struct {
	node   *program.Node
	module *module
	// whole is its value, and sides holds what that is if the flag is set, and if not.
	whole *value
	sides [2]*value
	// begun is the step at which its condition was read.
	begun int
}

// flagOf returns the variable or field that a condition, or the first of several, reads, and whether it asks for it to be set.
func flagOf(condition *program.Node) (flag *program.Node, isSet bool) {
	for isSet = true; condition != nil; condition = condition.Kids[0] {
		switch {
		case condition.Kind == program.Name, condition.Kind == program.Member && len(condition.Kids) == 1:
			return condition, isSet
		case condition.Kind == program.Not:
			isSet = !isSet
		case condition.Kind != program.And || !isSet:
			return nil, false
		}
	}
	return nil, false
}

// followFork gives the variable that holds a fork's value the side that goes with a test. It returns what undoes that.
func (in *interpreter) followFork(test *program.Node, s *scope) (undo func()) {
	const longestGap = 400
	f, nothing := in.intake.fork, func() {}
	if !in.serving || f.whole == nil || test == nil || test.Start < f.node.End || test.Start-f.node.End > longestGap {
		return nothing
	}
	flag, isSet := flagOf(test)
	slot := slices.Index(s.values, f.whole)
	if flag == nil || slot < 0 || s.module != f.module || s.module.source(flag) != s.module.source(f.node.Kids[0]) || in.intake.assigned[flag.Text] > f.begun {
		return nothing
	}
	if gap := s.module.Text[f.node.End:test.Start]; strings.Count(gap, "(") > 1 || strings.Contains(gap, "delete ") || strings.Contains(gap, "del ") {
		return nothing
	}
	taken, other := f.sides[0], f.sides[1]
	if !isSet {
		taken, other = other, taken
	}
	if !steers(other) || other.function() != nil || other.holds(isNotable, 2) {
		return nothing
	}
	narrowed := either(taken, dataFrom(withOneInput(other.taint(), nil)...))
	s.values[slot] = narrowed
	return func() { s.values[slot] = either(f.whole, s.values[slot]) }
}
