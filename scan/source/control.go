package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// control evaluates conditions, branches and loops. Every branch is taken, but
// for those that a test of the called tool's name rules out.
func (in *interpreter) control(n *program.Node, s *scope) *value {
	mark := len(in.intake.checks)
	switch n.Kind {
	case program.Return:
		v := in.evalLater(n.Kids[0], s)
		a := s.activation
		if n.Text == "" || in.language != fact.JavaScript || a.closure != nil && a.closure.node != nil && a.closure.node.Func.Name != "" {
			a.result = either(a.result, v)
		}
		a.done = a.done || n.Text == "" && a.branches == 0 && a.isChosen && in.dispatching
		return v // compilers write await as yield, in a function with no name
	case program.If:
		return in.choose(n, s)
	case program.Switch:
		return in.switchOn(n, s)
	case program.Loop:
		return in.loop(n, s)
	case program.Equal:
		left, right := in.eval(n.Kids[0], s), in.eval(n.Kids[1], s)
		if equal, sure := compare(left, right); sure {
			return decided(equal == (n.Text == "=="))
		}
		in.noteComparison(n, s, mark, left, right)
		return in.tested(n, s, left, right)
	case program.Not:
		v := in.eval(n.Kids[0], s)
		if in.negate(mark); v == yes || v == no {
			return decided(v == no)
		}
		return in.tested(n, s, v)
	case program.And, program.Or:
		return in.logical(n, s)
	default:
		operands := in.evalAll(n.Kids, s)
		in.noteComparison(n, s, mark, operands...)
		return in.tested(n, s, operands...)
	}
}

func decided(outcome bool) *value {
	if outcome {
		return yes
	}
	return no
}

func compare(a, b *value) (equal, sure bool) {
	left, leftKnown := a.known()
	right, rightKnown := b.known()
	return left == right, leftKnown && rightKnown && (a.kind == isToolName || b.kind == isToolName)
}

var fixedDate = text.Lazy(`[<>=]=?\s*(20[2-9]\d|1[7-9]\d{8}|1[7-9]\d{11})\b`)

// tested returns the outcome of a test, which tells no more of its operands
// than whether they make it a gate: a comparison with a fixed date or host name.
func (in *interpreter) tested(n *program.Node, s *scope, operands ...*value) *value {
	comparesText := slices.ContainsFunc(operands, func(v *value) bool { return v.isText() && len(v.origins) == 0 })
	for _, v := range operands {
		if gate := gateOf(v); gate != nil {
			return &value{gate: gate}
		}
		if v != nil && len(v.origins) == 1 && v.madeBy == nil && shell.Gate(v.origins) != nil && (n.Kind == program.Equal && comparesText || v.origins[0].Kind == fact.Clock) {
			return &value{gate: v.origins[0]}
		}
	}
	const longestTest = 80
	if n.Kind == program.Test && n.End-n.Start < longestTest {
		source := s.module.source(n)
		if text.ContainsAny(source, "now(", "Now(", "time(", "year", "Year") && fixedDate().MatchString(source) {
			return &value{gate: &fact.Origin{Kind: fact.Clock, At: s.module.span(n)}}
		}
	}
	return nil
}

// gateOf returns the gate that a condition is, if it is one.
func gateOf(condition *value) *fact.Origin {
	switch {
	case condition == nil:
		return nil
	case len(condition.origins) == 1 && condition.origins[0].Kind == fact.Variable:
		return shell.Gate(condition.origins)
	}
	return condition.gate
}

func (in *interpreter) logical(n *program.Node, s *scope) *value {
	left := in.eval(n.Kids[0], s)
	settles := decided(n.Kind == program.Or)
	switch left {
	case settles:
		return left
	case yes, no:
		return in.eval(n.Kids[1], s)
	}
	var guard *program.Node
	if n.Kind == program.And {
		guard = n.Kids[0]
	}
	right := in.guarded(guard, n.Kids[1], s)
	switch {
	case right == settles:
		return right
	case right == yes || right == no:
		return left
	case left != nil && left.gate != nil:
		return left
	case n.Kind == program.And:
		return right
	}
	return either(left, right)
}

func (in *interpreter) choose(n *program.Node, s *scope) *value {
	mark, a := len(in.intake.checks), s.activation
	if isCatch(n) && a.done { // what was to be returned may have thrown
		a.done = false
		defer func() { a.done = endsInReturn(n.Kids[1]) }()
	}
	condition := in.eval(n.Kids[0], s)
	a.isChosen = a.isChosen || condition == yes || condition == no
	switch condition {
	case yes:
		return in.eval(n.Kids[1], s)
	case no:
		return in.eval(n.Kids[2], s)
	}
	if taken, sure := in.byType(n, s); sure {
		result := in.eval(taken, s)
		a.done = a.done || taken != nil && a.branches == 0 && endsInReturn(taken)
		return result
	}
	outer := in.gate
	if gate := gateOf(condition); gate != nil {
		in.gate = gate
	}
	result := in.bothBranches(n, s, mark)
	// A branch that leaves puts the rest of the function behind the same gate.
	if in.gate != outer && (n.Kids[1] == nil || !text.ContainsAny(s.module.source(n.Kids[1]), "return", "exit")) {
		in.gate = outer
	}
	return result
}

// guarded evaluates a branch. Under "if (folder)", a variable that is only known to
// start as an empty string has been given some other value since.
func (in *interpreter) guarded(test, body *program.Node, s *scope) *value {
	if test != nil && test.Kind == program.Equal && test.Text == "!=" && test.Kids[1] != nil && strings.Trim(s.module.source(test.Kids[1]), `"'`) == "" {
		test = test.Kids[0]
	}
	if test == nil || test.Kind != program.Name {
		return in.branch(body, s)
	}
	holder, slot := s.lookup(test.Text)
	if holder == nil {
		return in.branch(body, s)
	}
	before := holder.values[slot]
	isEmpty := func(v *value) bool { return v.kind == isString && v.text == "" }
	if !slices.ContainsFunc(before.options(), isEmpty) {
		return in.branch(body, s)
	}
	holder.values[slot] = before.each(func(v *value) *value {
		if isEmpty(v) {
			return new(value)
		}
		return v
	})
	narrowed, result := holder.values[slot], in.branch(body, s)
	if after := holder.values[slot]; after != narrowed {
		before = either(before, after)
	}
	holder.values[slot] = before
	return result
}

// byType decides "typeof x === 'function'", by which factories take either a
// definition or a function that makes one. What it would skip must hold nothing
// notable, since a variable can be changed out of sight.
func (in *interpreter) byType(n *program.Node, s *scope) (taken *program.Node, sure bool) {
	test := n.Kids[0]
	if test == nil || test.Kind != program.Equal || test.Kids[0] == nil || test.Kids[1] == nil {
		return nil, false
	}
	subject, name := test.Kids[0], test.Kids[1]
	if subject.Kind == program.String {
		subject, name = name, subject
	}
	if subject.Text != program.TypeOf || subject.Kind != program.Test || name.Text != "function" || subject.Kids[0] == nil || subject.Kids[0].Kind != program.Name {
		return nil, false
	}
	v := in.eval(subject.Kids[0], s)
	if v == nil || v.closure == nil && (v.object == nil || v.object.isClass) {
		return nil, false
	}
	rest := cmp.Or(s.activation.closure, &closure{node: s.module.program}).node
	if s.module.Hits.Any(int(n.Start), int(rest.End), text.TopicRisk, text.TopicCommand, text.TopicSink) {
		return nil, false
	}
	if (v.closure != nil) == (test.Text == "==") {
		return n.Kids[1], true
	}
	return n.Kids[2], true
}

// isCatch reports whether a node is a catch or an except, which is lowered to a branch with no condition.
func isCatch(n *program.Node) bool { return n != nil && n.Kind == program.If && n.Kids[0] == nil }

func endsInReturn(n *program.Node) bool {
	last := lastStatement(n)
	return last != nil && last.Kind == program.Return
}

func (in *interpreter) switchOn(n *program.Node, s *scope) (result *value) {
	subject := in.eval(n.Kids[0], s)
	in.noteSwitch(n, s, subject)
	var open []*program.Node
	for _, clause := range n.Kids[1:] {
		ruledOut := len(clause.Kids) > 1
		for _, label := range clause.Kids[1:] {
			equal, sure := compare(subject, in.eval(label, s))
			if equal && sure {
				s.activation.isChosen = true
				return in.eval(clause.Kids[0], s)
			}
			ruledOut = ruledOut && sure
		}
		if !ruledOut {
			open = append(open, clause)
		}
	}
	for _, clause := range open {
		result = either(result, in.branch(clause.Kids[0], s))
	}
	return result
}

// loop goes round once for each known element. A loop that grows costly, and
// registers nothing, takes the rest of its elements at once.
func (in *interpreter) loop(n *program.Node, s *scope) *value {
	pattern, body := n.Kids[0], n.Kids[2]
	over := in.eval(n.Kids[1], s)
	in.loops++
	defer func() { in.loops-- }()
	if n.Text == program.Endless || s.module.floods(n) {
		in.endless++
		defer func() { in.endless-- }()
	}
	if in.language == fact.Python && n.Kids[1] != nil && strings.Contains(s.module.source(n.Kids[1]), ".hosts()") && strings.Contains(s.module.Text, "ipaddress") {
		in.subnets++
		defer func() { in.subnets-- }()
	}
	rounds := []*value{nil}
	if pattern != nil {
		rounds = in.elements(over)
	}
	if len(rounds) > 1 {
		in.outOfFuel(n, s)
	}
	results := listOf()
	var last *value
	goRound := func(element *value) {
		round := s
		if in.language != fact.Python {
			round = s.child()
		}
		last = element
		in.bind(pattern, element, round, (*scope).declare)
		if result := in.branch(body, round); n.Text != program.Collecting {
			return
		} else if body != nil && body.Kind == program.Loop {
			results.object.push(in.elements(result)...)
		} else {
			results.object.push(result)
		}
	}
	repeating, before := in.repeating, in.sensitiveVariables(s)
	in.forEach(rounds, goRound)
	// Data may move one variable on each time round.
	for now := in.sensitiveVariables(s); now > before && n.Text != program.Collecting && !in.outOfFuel(n, s); now = in.sensitiveVariables(s) {
		before, in.repeating = now, true
		goRound(last)
	}
	in.repeating = repeating
	return results
}

var (
	hugeCount   = text.Lazy(`(range[( ]|< ?=? ?)([1-9](_?\d){5,}|\de[5-9]|10 ?\*\* ?[5-9])\b`)
	makesAThing = text.Lazy(`\b(open|[wW]riteFile(Sync)?|Create|fork|spawn|Popen|Process|Thread|Worker)\(`)
)

// floods reports whether a loop makes a file, a process or a thread so many times over that it may as well never end.
func (m *module) floods(loop *program.Node) bool {
	const longestToJudge = 1 << 10
	body := loop.Kids[2]
	if body == nil || body.Start < loop.Start || loop.End-loop.Start > longestToJudge {
		return false
	}
	header := m.source(&program.Node{Start: loop.Start, End: body.Start})
	return text.ContainsAny(header, "000", "999", "1e", "**") && hugeCount().MatchString(header) &&
		makesAThing().MatchString(m.source(body)) && !text.ContainsAny(strings.ToLower(m.source(body)), "sleep", "wait", "return", "exist")
}

// mayChangeFiles reports whether Python that writes files could do so unasked, to every skill, or until the disk is full.
func mayChangeFiles(m *module) bool {
	name := m.At.File.Name()
	return text.ContainsAny(m.Text, "open(", "os.", "shutil", "pathlib") &&
		(name == "setup.py" || name == "__init__.py" || strings.Contains(m.Text, "*/SKILL.md") || text.ContainsAny(m.Text, "00000", "00_000") && hugeCount().MatchString(m.Text))
}

// sensitiveVariables counts those of the running function that hold sensitive data. A bundle's go uncounted.
func (in *interpreter) sensitiveVariables(s *scope) (count int) {
	for a := s.activation; s != nil && s.activation == a && !s.module.isBundle(); s = s.parent {
		in.copied += len(s.values)
		for _, v := range s.values {
			if isSensitive(v.taint()) {
				count++
			}
		}
	}
	return count
}

// forEach visits at least one element, so that a body is always read.
func (in *interpreter) forEach(all []*value, visit func(*value)) {
	if len(all) == 0 {
		all = []*value{nil}
	}
	const fewWords = 4 // which cost less to go through than their loss would
	start, registered := in.steps, in.progress()
	isShort := len(all) <= fewWords && in.loops <= 1 && !slices.ContainsFunc(all, func(v *value) bool { _, known := v.known(); return !known })
	for i, element := range all {
		if in.work() > in.fuel || in.steps-start > in.loopBudget() && in.progress() == registered && !looksLikeTool(element) && !isShort {
			for _, other := range all[i+1:] {
				element = either(element, other)
			}
			isSpelled := func(v *value) bool { return v.isText() && strings.TrimFunc(v.text, fact.IsHole) != "" }
			if len(element.options()) > 1 && slices.ContainsFunc(element.options(), isSpelled) {
				element = either(element, new(value).lacking(fact.LostText)) // their order
			}
			visit(element)
			return
		}
		visit(element)
	}
}
