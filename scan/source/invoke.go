package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// A frame holds what one evaluation of a function did itself, and whom it
// called. Frames are shared between callers, so they form a graph.
type frame struct {
	module *module
	facts  *fact.Facts
	calls  []edge
	// depth counts the calls from the root.
	depth int
}

type edge struct {
	fact.Call
	callee *frame
}

func (f *frame) isEmpty() bool { return f.facts == nil && len(f.calls) == 0 }

func (f *frame) record() *fact.Facts {
	if f.facts == nil {
		f.facts = new(fact.Facts)
	}
	return f.facts
}

// history is what the analysis remembers of one function.
type history struct {
	role   helperRole
	queued bool
	// isRoute is set if it answers web requests.
	isRoute bool
	// standsIn is set if it has taken the place of a library's function.
	standsIn bool
	// givesData is set if it looks like a builder of schemas, but returns more than it is given.
	givesData bool
	// describing is set while its parameters are read as a tool's.
	describing bool
	calls      int
	// spent counts the steps of all its evaluations, with those of its callees.
	spent int
	// open counts its evaluations in progress.
	open int
	// args are those of the innermost.
	args []*value
	// acts and registers are set once an evaluation has done so.
	acts, registers bool
	summaries       map[callKind]summary
}

// A summary is an evaluation kept for later calls with the same kind of arguments.
type summary struct {
	frame  *frame
	result *value
	checks []check
}

func (in *interpreter) historyOf(n *program.Node) *history {
	h := in.histories[n]
	if h == nil {
		h = new(history)
		in.histories[n] = h
	}
	return h
}

// invoke calls a function of the target. A cheap one is evaluated afresh with
// its arguments in place, which is what resolves tables and factories. Once it
// has cost enough, it is evaluated once for each kind of arguments.
func (in *interpreter) invoke(f *closure, c *call) *value {
	if f.native != nil {
		return f.native(c)
	}
	if v, ok := in.bundlerHelper(f, c); ok {
		return v
	}
	h := in.historyOf(f.node)
	carried := taintOf(c.everything())
	var s summary
	switch {
	case h.open > 1 || h.open > 0 && h.spent > in.callBudget(f):
		// A call that is not followed is one of unknown code.
		c.repeatsDownload = c.keywords == nil && hasDownloadsAlike(c.args, h.args)
		in.handOver(c, nil)
		for i, v := range c.everything() { // what it passes to itself unchanged is being followed already
			if (i >= len(c.args) || i >= len(h.args) || h.args[i] != v) && v.holds(mayBeCommand, 1) {
				return dataFrom(carried...).lacking(fact.LostText)
			}
		}
		return dataFrom(carried...)
	case h.calls > 0 && in.outOfFuel(c.node, c.scope), in.isBeyondInterest(f, c, carried):
		in.pass(carried, anyFlaw&^shellFlaw&^queryFlaw) // it may have been a check
		return dataFrom(carried...)
	case !in.isCostly(f):
		s = in.evaluate(f, c, h)
	default:
		s = in.summarise(f, c, h, carried)
	}
	// A loop calls the same few functions again and again, and one edge to each is enough.
	const recent = 8
	if !s.frame.isEmpty() && !slices.ContainsFunc(in.frame.calls[max(len(in.frame.calls)-recent, 0):], func(e edge) bool { return e.callee == s.frame }) {
		in.frame.calls = append(in.frame.calls, edge{fact.Call{At: c.span(), Carries: fact.KindsOf(carried), Guessed: c.guessed}, s.frame})
	}
	return s.result
}

// hasDownloadsAlike reports whether each argument that holds a download stands where an earlier one did.
func hasDownloadsAlike(args, earlier []*value) bool {
	for i, v := range args {
		if fact.Find(v.taint(), fact.Download) != nil && (i >= len(earlier) || fact.Find(earlier[i].taint(), fact.Download) == nil) {
			return false
		}
	}
	return true
}

// summarise evaluates f once for each kind of call. A result that is used again
// also gets the data that this call carries, and is a guess if that is other data.
func (in *interpreter) summarise(f *closure, c *call, h *history, carried []*fact.Origin) summary {
	key := in.signature(f, c, h, carried)
	if s, known := h.summaries[key]; known {
		held, added := s.result.taint(), carried
		// The environment for a process is not what it prints, if the first such call gave none of it back.
		if h.acts && fact.Find(carried, fact.Environment) != nil && fact.Find(held, fact.Environment) == nil && fact.Find(in.handed(c), fact.Environment) == nil {
			added = without(carried, fact.Environment)
		}
		if len(held) > 0 && s.result.object == nil && len(fact.Union(held, added)) > len(held) {
			if s.result = s.result.with(added); len(withOneInput(s.result.taint(), in.toolInput)) > len(withOneInput(held, in.toolInput)) {
				s.result = s.result.asGuess()
			}
		}
		in.repeatChecks(s.checks, carried)
		// The URL that it gave back then need not be the one that it would now.
		if isAddress(s.result) && slices.ContainsFunc(c.args, func(arg *value) bool { return isAddress(arg) && !strings.Contains(s.result.text, arg.text) }) {
			s.result = either(s.result, new(value).lacking(fact.LostAddress))
		}
		return s
	}
	mark := len(in.intake.checks)
	s := in.evaluate(f, c, h)
	s.checks = in.kindsOfChecks(mark)
	if h.summaries == nil {
		h.summaries = map[callKind]summary{}
	}
	h.summaries[key] = s
	return s
}

func (in *interpreter) evaluate(f *closure, c *call, h *history) summary {
	caller, gate, steps, registered := in.frame, in.gate, in.steps, in.progress()
	in.frame = &frame{module: f.scope.module, depth: caller.depth + 1}
	h.calls++
	h.open++
	outerArgs := h.args
	h.args = c.args
	s := &scope{parent: f.scope, module: f.scope.module, activation: &activation{closure: f}}
	s.within = f.scope.within
	if f.isModule() {
		s.within = in.survey(f.scope.table, f.key)
	}
	in.bindParameters(f, c, s)
	mark := len(in.intake.checks)
	in.evalLater(f.node.Func.Body.Unfold(), s)
	in.endChecks(mark)
	result := summary{frame: in.frame, result: s.activation.result}
	if declared := f.node.Func.Result; declared != nil && !slices.ContainsFunc(result.result.options(), func(v *value) bool { return !v.isOpaque() && v != null }) {
		result.result = in.ofType(declared, result.result, s).with(result.result.taint())
	}
	h.open--
	h.args = outerArgs
	h.spent += in.steps - steps
	h.acts = h.acts || !in.frame.isEmpty()
	h.registers = h.registers || in.progress() > registered
	in.frame, in.gate = caller, gate
	return result
}

func (in *interpreter) bindParameters(f *closure, c *call, s *scope) {
	function := f.node.Func
	args := c.args
	if len(f.bound) > 0 {
		args = slices.Concat(f.bound, args)
	}
	if function.Self != "" {
		self := f.self
		if self == nil && in.language == fact.JavaScript {
			self = c.receiver
		} else if in.isLinked && f.takesSelfFirst(c) {
			self, args = args[0].forced(), args[1:]
		}
		s.add(function.Self, self)
	}
	for i, p := range function.Params {
		var v *value
		switch {
		case p.Rest == "*":
			v = listOf(args[min(i, len(args)):]...)
		case p.Rest == "**":
			v = newObject()
			v.object.copyFrom(&value{object: c.keywords})
		case i < len(args):
			v = args[i]
		case c.keywords != nil && p.Pattern != nil:
			if v = c.keyword(p.Pattern.Text); v == nil {
				v = c.keywords.rest
			}
		}
		if p.Default != nil && (v == nil || v.isOpaque()) {
			v = either(v, in.eval(p.Default, s))
		}
		if p.Type != nil && v.isUnknown() {
			v = in.ofType(p.Type, v, s)
		}
		if v == nil {
			v = new(value)
		}
		in.bind(p.Pattern, v, s, (*scope).declare)
	}
}

// ofType returns what a parameter's declared type says of an unknown argument.
func (in *interpreter) ofType(declared *program.Node, v *value, s *scope) *value {
	if declared.Kind != program.Name && declared.Kind != program.Member {
		return v
	}
	return in.instanceOf(in.eval(declared, s), v, declared, s)
}
