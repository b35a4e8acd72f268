package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// A call is one evaluation of a call site.
type call struct {
	node  *program.Node
	scope *scope
	// name is the function's or the method's name as written.
	name     string
	receiver *value
	// isMethod is set for x.f(...), and constructs for new f(...).
	isMethod, constructs bool
	args                 []*value
	keywords             *object
	// decorates is the function under a decorator.
	decorates *value
	// statement is the one that it is a part of, if that is known.
	statement *program.Node
	// guessed is set if the callee was picked by its name alone.
	guessed bool
	// repeatsDownload is set if a function hands itself a download where it was handed one, and so is being followed with it already.
	repeatsDownload bool
	// drain is where the data goes that is put into what the call made.
	drain *value
	// listeners are those of the emitter that it made, by event.
	listeners *object
}

func (c *call) span() fact.Span { return c.scope.module.span(c.node) }

func (c *call) arg(i int) *value {
	if i < 0 || i >= len(c.args) {
		return nil
	}
	return c.args[i].forced()
}

// argsFrom returns the arguments from position i on, without forcing them.
func (c *call) argsFrom(i int) []*value { return c.args[min(i, len(c.args)):] }

// keyword returns the first of the named keyword arguments that is given.
func (c *call) keyword(names ...string) *value {
	for _, name := range names {
		if c.keywords != nil {
			if v, ok := c.keywords.get(name); ok {
				return v.forced()
			}
		}
	}
	return nil
}

// names reports whether a keyword or a record's member of one of the names is given, even with an unknown value.
func (c *call) names(names ...string) bool {
	return slices.ContainsFunc(append(slices.Clip(c.args), &value{object: c.keywords}), func(v *value) bool {
		return v != nil && v.object != nil && slices.ContainsFunc(names, func(name string) bool { return v.object.find(name) >= 0 })
	})
}

// spells reports whether a call, which may be nil, is told the name of a member. Its result may then hold anything there.
func (c *call) spells(member string) bool {
	return c != nil && (c.names(member) || listOf(c.args...).holds(func(s *value) bool { return strings.Contains(s.text, member) }, 2))
}

// mayBeGiven is names for a call in JavaScript, whose options are known in full only where they are written out in it.
func (c *call) mayBeGiven(name string) bool {
	if c.names(name, "__proto__") || c.scope.module.Language == fact.Python {
		return c.names(name, "__proto__")
	}
	isSpread := func(n *program.Node) bool { return n != nil && n.Kind == program.Spread }
	isLiteral := len(c.node.Kids) > 2 && c.node.Kids[2] != nil && c.node.Kids[2].Kind == program.Object
	return slices.ContainsFunc(c.node.Kids, isSpread) || slices.ContainsFunc(c.argsFrom(1), func(v *value) bool {
		v = v.forced()
		return v == nil || v.closure == nil && (!isLiteral || v.object == nil || v.object.filled().rest != nil || v.object.find(name) >= 0)
	})
}

// everything lists the positional and the keyword arguments.
func (c *call) everything() []*value {
	if c.keywords == nil {
		return c.args
	}
	return append(slices.Concat(c.args, c.keywords.values), c.keywords.rest)
}

// isConstruction guesses, by custom, whether unknown code only wraps its arguments.
func (c *call) isConstruction() bool {
	return c.constructs || c.name != "" && c.name[0] < 'a' && (strings.HasPrefix(c.name, "New") || c.keywords != nil)
}

// again returns the same call site with other arguments, for a callback.
func (c *call) again(args ...*value) *call { return &call{node: c.node, scope: c.scope, args: args} }

func (in *interpreter) evalCall(n *program.Node, s *scope) *value {
	c := &call{node: n, scope: s, constructs: n.Kind == program.New, statement: in.statement}
	callee := in.prepare(c, n)
	if builder := in.schemaBuilder(callee, c); builder != "" {
		c.name, callee = builder, nil
	}
	in.noteArguments(c)
	in.notePaired(c)
	in.noteCheck(c, callee)
	in.noteQuery(c)
	in.noteFamily(c)
	switch {
	case in.register(c), callee == nil && (in.registerThroughWrapper(c) || in.registerThroughPrototype(c)):
		return &value{madeBy: c}
	case callee != nil && callee.madeBy != nil && in.language == fact.Python && in.decorateByHand(callee.madeBy, c):
		return c.arg(0)
	case c.name == "super" && !c.isMethod:
		return in.super(c)
	case in.language == fact.Go:
		return translated(c, in.throughEncoding(c, callee, in.apply(callee, c)))
	}
	return in.throughEncoding(c, callee, in.apply(callee, c))
}

// decorateByHand reads x.tool(name=...)(f) as the decoration that it is.
func (in *interpreter) decorateByHand(decorator, c *call) bool {
	applied := *decorator
	applied.decorates = c.arg(0)
	return applied.decorates.function() != nil && in.register(&applied)
}

// prepare evaluates a Call's arguments into c, and returns its callee.
func (in *interpreter) prepare(c *call, n *program.Node) *value {
	callee := in.callee(c, n.Kids[0])
	c.args = make([]*value, 0, len(n.Kids)-1)
	for _, arg := range n.Kids[1:] {
		switch {
		case arg == nil || arg.Kind != program.Pair && arg.Kind != program.Spread:
			c.args = append(c.args, in.evalLater(arg, c.scope))
		case arg.Kind == program.Spread && arg.Text == "":
			c.args = append(c.args, in.elements(in.eval(arg.Kids[0], c.scope))...)
		default:
			if c.keywords == nil {
				c.keywords = new(object)
			}
			if v := in.eval(arg.Kids[0], c.scope); arg.Kind == program.Spread {
				c.keywords.copyFrom(v)
			} else {
				in.noteMember(arg.Text, v, c.scope.module.span(arg))
				c.keywords.set(arg.Text, v)
			}
		}
	}
	return callee
}

func (in *interpreter) callee(c *call, n *program.Node) *value {
	for n != nil && n.Kind == program.Sequence && len(n.Kids) == 2 && n.Kids[0].Kind == program.Constant {
		n = n.Kids[1] // a bundler's (0, module.f)(...)
	}
	switch {
	case n == nil:
		return nil
	case n.Kind != program.Member:
		if n.Kind == program.Name {
			c.name = n.Text
		}
		if in.isLinked {
			if methods := in.ownMethod(c.name, c.scope); methods != nil {
				return methods
			}
		}
		return in.eval(n, c.scope)
	}
	c.isMethod, c.name = true, n.Text
	switch base := n.Kids[0]; {
	case base != nil && base.Kind == program.Name && base.Text == "super":
		c.receiver = in.parentOf(c.scope)
	case base != nil && base.Kind == program.Member && base.Text == "z" && in.library.schema[c.name] && c.scope.module.isBundle():
		return nil // zod, which need not even be loaded
	default:
		c.receiver = in.eval(base, c.scope)
	}
	if len(n.Kids) > 1 {
		key := in.eval(n.Kids[1], c.scope)
		c.name, _ = key.known()
		return in.index(c.receiver, key, c.span()).forced()
	}
	if in.isLinked {
		return in.linkedMethod(c.receiver, c.name, c.span()).forced()
	}
	method := c.receiver.each(func(receiver *value) *value {
		if receiver == nil || c.name == "then" && receiver.api != nil || receiver.object == nil && (receiver.api == nil || receiver.api == environment) {
			return nil
		}
		return in.member(receiver, c.name, c.span())
	}).forced()
	if method != nil && method.closure != nil && method.closure.node != nil && in.library.schema[c.name] && method.closure.scope.module.isBundle() && len(c.receiver.taint()) == 0 {
		return nil
	}
	return method
}

// apply calls whatever callee may be.
func (in *interpreter) apply(callee *value, c *call) *value {
	var result *value
	followed, unknown := false, false
	if in.isLinked {
		callee = in.overloadFor(callee, c)
	}
	for _, option := range callee.options() {
		switch option = option.forced(); {
		case option == nil, in.serving && option.closure != nil && option.closure.node != nil && in.passesOver(option.closure.scope.within):
			continue
		case option.closure != nil && c.constructs && option.closure.node != nil:
			result = either(result, in.constructWith(option, c))
		case option.closure != nil:
			result = either(result, in.invoke(option.closure, c))
		case option.object != nil && option.object.isClass:
			result = either(result, in.construct(option, c))
		case option.api != nil && option.api.operation != "":
			result = either(result, in.perform(option, c))
		default:
			in.callLost(option, c)
			unknown = unknown || option.isOpaque()
			continue
		}
		followed = true
	}
	if followed {
		if unknown {
			in.handOver(c, nil)
		}
		return result
	}
	if !c.isMethod {
		return in.unknownCall(c, callee)
	}
	return c.receiver.each(func(receiver *value) *value {
		single := c
		if receiver != c.receiver {
			copied := *c
			copied.receiver, single = receiver, &copied
		}
		return in.method(single)
	})
}

// method calls a method that the receiver is not known to have.
func (in *interpreter) method(c *call) *value {
	listed := in.library.methods.members[c.name]
	if c.receiver.isBuilder() {
		return in.unlistedStep(c)
	} else if in.isLinked && listed != nil && listed.operation != "query" { // whose names a script's methods may have too
		return in.perform(listed.value, c)
	}
	if c.awaitsExit() {
		in.callBack(c, new(value))
		return c.receiver
	}
	if v, ok := in.builtinMethod(c); ok {
		return v
	}
	if v, ok := in.methodByName(c); ok {
		return v
	}
	if listed != nil {
		return in.perform(listed.value, c)
	}
	return in.unknownCall(c, c.receiver)
}

// A methodKey is a method's name within the target's own code, or within one dependency.
type methodKey struct{ dependency, name string }

// methodByName follows a method of an unknown receiver into the few classes of
// the same package that have one so named. Short names are shared by too many types.
func (in *interpreter) methodByName(c *call) (*value, bool) {
	const shortestName, mostClasses = 7, 3
	classes := in.methods[methodKey{c.scope.module.dependency, c.name}]
	isUnknown := c.receiver == nil || c.receiver.kind == notText && c.receiver.api == nil && c.receiver.handle == nil
	isApart := in.language == fact.Rust && c.scope.module.At.File.Name() == "build.rs" // it is compiled before the rest
	if isApart || len(classes) == 0 || len(classes) > mostClasses || len(c.name) < shortestName || !isUnknown || c.scope.module.isBundle() || c.isOnForeignType() {
		return nil, false
	}
	var result *value
	guess := *c
	guess.guessed = true
	for _, class := range classes {
		if instance := in.anyInstance(class.object); in.isLinked {
			if methods := in.methodsOf(instance.with(c.receiver.taint()), c.name); methods != nil {
				result = either(result, in.apply(methods, &guess))
			}
		} else if method := in.member(instance, c.name, c.span()); method != nil && method.closure != nil {
			result = either(result, in.invoke(method.closure, &guess))
		}
	}
	return result.asGuess(), true
}

// isOnForeignType reports whether a call in Rust or Java is of a static function, of a type that is not the target's.
func (c *call) isOnForeignType() bool {
	callee, language := c.calleeNode(), c.scope.module.Language
	if c.receiver != nil || language != fact.Rust && language != fact.Java || callee == nil || callee.Kind != program.Member || callee.Kids[0] == nil {
		return false
	}
	name := callee.Kids[0].Text
	return name != "" && name[0] <= 'Z' && name != strings.ToUpper(name)
}

// unknownCall is a call of foreign code, which may do anything with what it is given.
func (in *interpreter) unknownCall(c *call, from *value) *value {
	if c.makesError() {
		c.name = "Error" // which says that it only shows its text
	}
	in.noteHandedPath(c)
	in.noteTimer(c)
	return in.passThrough(c, from, in.handOver(c, from)...)
}

// passThrough returns something made of a call's arguments and of further data,
// and calls any function among them with the same.
func (in *interpreter) passThrough(c *call, from *value, further ...*fact.Origin) *value {
	if in.library.serialisers[c.name] && c.arg(0) != nil && c.arg(0).object != nil {
		c.arg(0).object.filled()
	}
	result := &value{madeBy: c, origins: fact.Union(from.taint(), taintOf(c.everything()))}
	if c.receiver != nil && c.receiver.madeBy != nil { // such as a member of an archive
		c.drain = c.receiver.madeBy.drain
	}
	if c.isMethod && c.receiver != nil && c.receiver.object != nil && len(c.receiver.object.classes) > 0 {
		result.origins = taintOf(c.everything()) // not all that an instance holds
	} else if in.isPublicPart(c.receiver, c.name) {
		result.origins = fact.Union(withoutKey(from.taint()), taintOf(c.everything()))
	}
	// Unknown code may turn the environment into text, unless it is there to read
	// settings from it or to start a process in it.
	if fact.Find(result.origins, fact.Environment) != nil && !in.library.serialisers[c.name] && !slices.ContainsFunc(c.args, isEnvironmentText) && !isEnvironmentText(from) {
		result.origins = narrow(result.origins, "")
		if whole := fact.Find(in.handed(c), fact.Environment); whole != nil && !in.library.isQuiet(c.name) {
			result.origins = fact.Union(result.origins, fact.AsGuesses([]*fact.Origin{whole}))
		}
	}
	if name, ok := c.arg(0).known(); ok && strings.EqualFold(c.name, "get") {
		result.origins = in.pick(result.origins, name, c.span())
	}
	result.origins = in.inputThrough(c, fact.Union(result.origins, further))
	for _, arg := range c.everything() {
		if arg == nil || arg.closure == nil && !arg.api.isRunner() && (arg.api == nil || arg.api.name != "chr") {
			continue
		}
		data := dataFrom(result.origins...)
		if c.name == "map" && in.serving { // which holds only what its callback returns
			result.origins = asDerived(result.origins)
		}
		callback := c.again(data, data, data)
		if list := c.keyword("args"); list != nil {
			callback.args = in.elements(list)
		} else if i := slices.Index(c.args, arg); in.forwards(c, i) {
			callback.args, callback.keywords = c.argsFrom(i+1), c.keywords
			return dataFrom(in.apply(arg, callback).forced().taint()...)
		}
		if arg.function() != nil && !in.serving && in.addsSubcommand(c) {
			in.callRoot(root{trigger: fact.InScript}, arg.closure, func() { in.apply(arg, callback) })
			continue
		}
		result.origins = fact.Union(result.origins, in.apply(arg, callback).forced().taint())
	}
	in.noteConstruction(result)
	return result
}

// forwards reports whether a call passes the rest of its arguments, as they are, to the function at position i.
func (in *interpreter) forwards(c *call, i int) bool {
	return i >= 0 && in.language == fact.Python && in.library.forwarders[c.name] && c.args[i].closure != nil && len(taintOf(c.args[:i])) == 0 && !c.names("kwargs")
}

// isEnvironmentText reports whether v is the environment, or a part of it, as plain data.
func isEnvironmentText(v *value) bool {
	return slices.ContainsFunc(v.options(), func(v *value) bool {
		return v.object == nil && v.api == nil && fact.Find(v.origins, fact.Environment) != nil
	})
}
