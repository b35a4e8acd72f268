package source

import (
	"cmp"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// eval returns what is known of a node's value, and records what it does.
func (in *interpreter) eval(n *program.Node, s *scope) *value { return in.evalLater(n, s).forced() }

// evalLater is eval for a value that is only stored, so that a module is not
// loaded before something is taken from it.
func (in *interpreter) evalLater(n *program.Node, s *scope) *value {
	if n == nil {
		return nil
	}
	// Every recursion passes here, so none can outlast the stack, or a second tank of fuel.
	in.steps++
	if in.nesting >= maxNesting || in.work() > 2*in.fuel {
		in.giveUp(n, s)
		return nil
	}
	in.nesting++
	v := in.evalNode(n, s)
	if in.isLinked && (n.Kind == program.Name || n.Kind == program.Member) {
		v = v.forced() // a constant that is used has its data from then on
	} else if n.Kind == program.Name && v != nil && v.later != nil && !s.module.onDemand && !s.module.isBundle() && len(v.forced().taint()) > 0 {
		v = v.forced() // and so has one that is imported
	}
	in.nesting--
	return v
}

func (in *interpreter) evalNode(n *program.Node, s *scope) *value {
	switch n.Kind {
	case program.Name:
		return in.name(n, s)
	case program.String:
		return &value{kind: isString, text: n.Text, at: s.module.span(n)}
	case program.Constant:
		return constant(n.Text)
	case program.Pattern:
		return &value{text: n.Text}
	case program.Concat:
		parts := in.evalAll(n.Kids, s)
		for i, part := range parts {
			parts[i] = in.spelled(part)
		}
		joined := in.concat(parts)
		in.noteRecipients(joined, s.module.span(n))
		return in.noteAssembled(joined, n, s)
	case program.Member:
		if len(n.Kids) == 1 && in.isLinked {
			return in.linkedMember(in.eval(n.Kids[0], s), n.Text, s.module.span(n))
		} else if len(n.Kids) == 1 {
			base := in.eval(n.Kids[0], s)
			v := in.member(base, n.Text, s.module.span(n))
			if in.language == fact.Go && v.isUnknown() {
				return cmp.Or(in.typedMember(base, n.Text, s), v)
			}
			return v
		}
		base, key := in.eval(n.Kids[0], s), in.eval(n.Kids[1], s)
		in.noteLookup(base, key)
		return in.index(base, key, s.module.span(n))
	case program.Call, program.New:
		return in.evalCall(n, s)
	case program.Object, program.Array:
		literal := &value{object: &object{isList: n.Kind == program.Array}}
		in.fill(literal.object, n, s)
		in.noteRecipients(literal, s.module.span(n))
		return literal
	case program.Folded:
		return in.folded(n, s)
	case program.Function:
		f := &closure{node: n, scope: s}
		in.sweepLater(f)
		v := &value{closure: f}
		if in.noteAnnotated(v, n, s); n.Func.Extends {
			in.extensions.merge(n.Func.Name, v)
		}
		return v
	case program.Deferred:
		return in.deferred(n, s)
	case program.Class:
		if in.isLinked {
			return in.linkedClass(n, s)
		}
		return in.class(n, s)
	case program.Decorate:
		return in.decorate(n, s)
	case program.Declare:
		return in.declare(n, s)
	case program.Assign:
		v := in.evalLater(n.Kids[1], s)
		if in.notePayee(n.Kids[0], v, s); in.serving && n.Kids[0] != nil {
			in.intake.assigned[n.Kids[0].Text] = in.steps
		}
		in.setQuery(n.Kids[0], v, s)
		if !in.isLinked || !in.assignLinked(n.Kids[0], v, s) {
			in.bind(n.Kids[0], v, s, (*scope).assign)
		}
		return v
	case program.Import:
		return in.evalImport(n, s)
	case program.Block:
		return in.sequence(n, s.child())
	case program.Sequence:
		return in.sequence(n, s)
	case program.Other, program.Spread, program.Pair, program.Default:
		return in.blend(in.evalAll(n.Kids, s))
	default:
		return in.control(n, s)
	}
}

var commonConstants = func() map[string]*value {
	constants := map[string]*value{"null": null}
	for _, text := range []string{"true", "false", "0", "1", "2"} {
		constants[text] = &value{kind: isConstant, text: text, shared: true}
	}
	return constants
}()

func constant(text string) *value {
	if shared := commonConstants[text]; shared != nil {
		return shared
	}
	return &value{kind: isConstant, text: text}
}

func (in *interpreter) evalAll(nodes []*program.Node, s *scope) []*value {
	values := make([]*value, len(nodes))
	for i, n := range nodes {
		values[i] = in.eval(n, s)
	}
	return values
}

// blend returns something made of the values in a way that is not followed.
// One that a schema builder made stays within reach, as in "Field(...) | None".
func (in *interpreter) blend(values []*value) *value {
	for _, v := range values {
		if v != nil && v.madeBy != nil {
			return v.with(taintOf(values))
		}
	}
	if origins := taintOf(values); len(origins) > 0 {
		return dataFrom(origins...)
	}
	return nil
}

func (in *interpreter) sequence(whole *program.Node, s *scope) *value {
	var last *value
	// Python has no comma operator, so its sequences hold only statements.
	f := s.activation.closure
	isBody := whole == s.module.program || f != nil && f.node != nil && whole == f.node.Func.Body.Unfold()
	givesValue := whole.Kind == program.Sequence && in.language != fact.Python && !isBody
	for i, n := range whole.Kids {
		if in.statement = n; givesValue && i == len(whole.Kids)-1 && n != nil && n.Kind != program.Declare {
			in.statement = nil
		}
		last = in.evalLater(n, s)
		if s.activation.done && (i+1 == len(whole.Kids) || !isCatch(whole.Kids[i+1])) {
			break
		}
	}
	return last
}

// name looks a variable up. One that nothing declares is a global of the
// language or, in a fragment, a module whose import was left out.
func (in *interpreter) name(n *program.Node, s *scope) *value {
	if holder, slot := s.lookup(n.Text); holder != nil {
		return holder.values[slot]
	}
	if in.isLinked {
		return in.linkedName(n.Text, s, s.module.span(n))
	}
	if top := s.module.program.Kids; n.Text == "__doc__" && len(top) > 0 && top[0] != nil && top[0].Kind == program.String {
		return in.eval(top[0], s)
	}
	for _, from := range s.module.wildcards {
		if v := in.member(from, n.Text, s.module.span(n)); v != nil && !v.isOpaque() {
			return v
		}
	}
	if a := in.library.member(in.library.root, n.Text); a != nil {
		if a.operation == "here" {
			return &value{place: s.module.At.File.Path}
		}
		return a.value
	}
	global, _ := in.globals.get(n.Text)
	return global
}

func (in *interpreter) declare(n *program.Node, s *scope) *value {
	pattern := n.Kids[0]
	isName := pattern != nil && pattern.Kind == program.Name
	if isName && n.Text == program.HoistedVar {
		if s.find(pattern.Text) < 0 {
			s.add(pattern.Text, nil)
		}
		return nil
	}
	if isName && !s.module.isBundle() {
		s.module.spellings[pattern.Text] = s.module.spelling(n.Kids[1])
	}
	mark := len(in.intake.checks)
	v := in.evalLater(n.Kids[1], s)
	if isName {
		in.keepChecks(pattern.Text, mark)
	}
	if isName && in.language == fact.Python { // where an assignment is a declaration
		in.notePayee(pattern, v, s)
	}
	switch {
	case isName && pattern.Text == program.ImportAll:
		s.module.wildcards = append(s.module.wildcards, v.forced())
	case n.Text == program.Overload && s.find(pattern.Text) >= 0:
		s.declare(pattern.Text, either(s.values[s.find(pattern.Text)], v))
	case v == nil && n.Kids[1] != nil:
		// Even an unknown value has an identity, by which a path is recognised again.
		in.bind(pattern, new(value), s, (*scope).declare)
	default:
		in.bind(pattern, v, s, (*scope).declare)
	}
	return v
}

// key returns the key of a Member or a Pair.
func (in *interpreter) key(n *program.Node, s *scope) *value {
	if len(n.Kids) > 1 {
		return in.eval(n.Kids[1], s)
	}
	return textValue(n.Text, nil)
}

// fill evaluates the entries of an Object or an Array into o.
func (in *interpreter) fill(o *object, n *program.Node, s *scope) {
	for _, entry := range n.Kids {
		switch {
		case entry == nil:
		case entry.Kind == program.Spread && o.isList:
			o.push(in.elements(in.eval(entry.Kids[0], s))...)
		case entry.Kind == program.Spread:
			o.copyFrom(in.eval(entry.Kids[0], s))
			in.copied += len(o.names)
		case entry.Kind != program.Pair:
			o.push(in.evalLater(entry, s))
		default:
			name, known := entry.Text, true
			if len(entry.Kids) > 1 {
				name, known = in.eval(entry.Kids[1], s).known()
			}
			if v := in.evalLater(entry.Kids[0], s); known {
				in.noteMember(name, v, s.module.span(entry))
				o.set(name, v)
				if v != nil && (v.object != nil || v.madeBy != nil) && in.language == fact.JavaScript && !s.module.isBundle() {
					in.noteKeyed(name, v, s.module.span(entry), s.module)
				}
			} else {
				o.mergeRest(v)
			}
		}
	}
	if !o.isList {
		in.noteCandidate(o, s.module.span(n))
	}
}

// folded returns a literal whose entries are parsed when one is first needed,
// or at once if they could matter in themselves or hold a function's data.
func (in *interpreter) folded(n *program.Node, s *scope) *value {
	o := &object{isList: n.Text == "array"}
	o.fill = func() { in.fill(o, n.Unfold(), s) }
	if f := s.activation.closure; in.deep || f != nil && !f.isModule() || s.module.isNotable(n) {
		o.filled()
	}
	return &value{object: o}
}

// decorate lets a decorator see its function. The function itself stays the
// first choice, since it has the name and the parameters, and its wrapper follows.
func (in *interpreter) decorate(n *program.Node, s *scope) *value {
	decorated := in.eval(n.Kids[1], s)
	decorator := n.Kids[0]
	if decorator == nil {
		return decorated
	}
	c := &call{node: n, scope: s, decorates: decorated}
	var callee *value
	if decorator.Kind == program.Call {
		callee = in.prepare(c, decorator)
	} else {
		callee = in.callee(c, decorator)
	}
	if in.register(c) {
		return decorated
	}
	if decorator.Kind == program.Call {
		in.noteRoute(c)
		callee = in.apply(callee, c)
	}
	if callee.isRemoteService() { // which calls it with each message
		in.apply(decorated, c.again(callee, callee))
	}
	if callee == nil || callee.closure == nil {
		return decorated
	}
	wrapper := in.apply(callee, &call{node: n, scope: s, args: []*value{decorated}}).forced()
	if f := decorated.function(); f != nil && f.node.Func.Self == "" && wrapper.function() != nil {
		return either(decorated, wrapper)
	}
	return decorated
}
