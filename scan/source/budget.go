package source

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

const (
	// stepsAByte is the fuel that each byte of source brings. Real code needs a few at most.
	stepsAByte = 30
	// itemsAStep is how many members can be copied for the cost of evaluating a node.
	itemsAStep = 8
	// maxNesting bounds the stack, over all the calls that are open.
	maxNesting = 12_000
)

var deepestClass = fact.NewLimit(200, "its classes inherit too deeply to be followed")

// work is the cost of the analysis so far, in steps.
func (in *interpreter) work() int { return in.steps + in.copied/itemsAStep }

// isThrifty reports whether the analysis has gone on for long since it last came
// to a tool that is not a test's. Every function is still evaluated, but fewer times.
func (in *interpreter) isThrifty() bool {
	const patience = 1_000_000
	return (in.work()-in.lastTool > patience || in.inTests && in.work() > patience) && !in.deep
}

// isCoarse reports whether a module's calls and loops get the smaller budgets.
func (in *interpreter) isCoarse(m *module) bool { return m.isBundle() || in.isThrifty() }

// isBeyondInterest ends a walk through folded code a few calls on, unless it is
// nearing something notable. From a function that nothing calls, it goes on as
// long as it is following data.
func (in *interpreter) isBeyondInterest(f *closure, c *call, carried []*fact.Origin) bool {
	const nearby = 2
	m := f.scope.module
	isShallow := in.inLibrary && len(carried) == 0 || (in.inTwin || in.isThrifty()) && !isSensitive(carried)
	return isShallow && in.frame.depth > nearby && f.node.Func.Body.Kind == program.Folded && !m.mayMatter(f.node) &&
		!slices.ContainsFunc(c.everything(), func(v *value) bool { return v.holds(isNotable, 1) || v != nil && v.api.isRunner() })
}

// isSensitive reports whether data would make a threat of running or sending it.
func isSensitive(origins []*fact.Origin) bool {
	return fact.Find(origins, fact.Environment, fact.DotEnv, fact.Credential, fact.Personal, fact.Download, fact.Peer, fact.Decoded, fact.Captured) != nil
}

// isCostly reports whether calls of f now go by summaries.
func (in *interpreter) isCostly(f *closure) bool {
	if f == nil || f.node == nil {
		return false
	}
	h := in.historyOf(f.node)
	return h.spent > in.callBudget(f) && !h.registers
}

func (in *interpreter) callBudget(f *closure) int {
	if in.isCoarse(f.scope.module) {
		return 400
	}
	return 20_000
}

func (in *interpreter) loopBudget() int {
	if in.isCoarse(in.frame.module) {
		return 500
	}
	return 30_000
}

// outOfFuel reports whether the analysis has cost more than the code's size can
// explain. From then on nothing is evaluated twice, so that code which is there
// to tire the analysis cannot hide the code after it.
func (in *interpreter) outOfFuel(n *program.Node, s *scope) bool {
	if in.work() <= in.fuel {
		return false
	}
	in.giveUp(n, s)
	return true
}

func (in *interpreter) giveUp(n *program.Node, s *scope) {
	if !in.exhausted {
		in.exhausted = true
		in.facts.Unread(s.module.span(n), "its calls nest or repeat too much to be followed to the end")
	}
}
