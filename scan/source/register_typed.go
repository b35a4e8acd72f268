package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// The SDKs of Rust, Java and C# are told what to serve by an annotation, or by a definition that is built.

// noteAnnotated registers a function or a type that is marked as something to serve, once all that it names is declared.
func (in *interpreter) noteAnnotated(v *value, n *program.Node, s *scope) {
	if n.Func == nil || !in.isLinked {
		return
	}
	for _, note := range n.Func.Notes {
		if kind := in.library.annotations[note.Text]; kind != "" {
			in.postpone(s.module, true, func() {
				in.atTopLevel(s.module, func() { in.registerAnnotated(fact.DefinitionKind(kind), note, v, n.Func, s) })
			})
		}
	}
	if in.library.settings[n.Func.Name] == "call" && in.usesSDK && v.closure != nil {
		in.postpone(s.module, true, func() { in.noteSetting(n.Func.Name, &call{node: n, scope: s, args: []*value{in.standalone(v)}}) })
	}
}

func (in *interpreter) registerAnnotated(kind fact.DefinitionKind, note *program.Node, v *value, marked *program.Func, s *scope) {
	r := registration{Definition: fact.Definition{Kind: kind, At: s.module.span(note)}, handler: v}
	said := in.eval(note, s)
	in.setDescription(&r, cmp.Or(in.eval(marked.Doc, s), in.field(said, "value")))
	r.Annotations = in.annotationsOf(said)
	if !v.isClass() {
		in.readParameters(&r, v.closure)
	} else {
		// The type is the tool's input, and whichever of its methods takes that is the handler.
		in.readSchema(&r, v)
		r.handler = nil
		for _, member := range v.object.filled().values {
			if f := member.function(); f != nil && (f.node.Func.Self != "" || len(f.node.Func.Params) > 0) {
				r.handler = either(r.handler, &value{closure: bound(f, in.input(&r))})
			}
		}
	}
	name := textValue(in.defaultName(marked.Name), nil)
	if holder, slot := s.lookup(marked.Name); holder != nil && holder.values[slot].isText() { // a macro's variable
		name = holder.values[slot]
	}
	for _, found := range named(r, cmp.Or(in.field(said, "name"), name)) {
		in.add(found, s.module)
	}
}

var wordStart = text.Lazy(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// defaultName is what an SDK calls the tool that a method serves.
func (in *interpreter) defaultName(method string) string {
	if in.language != fact.CSharp {
		return method
	}
	return strings.ToLower(wordStart().ReplaceAllString(cmp.Or(strings.TrimSuffix(method, "Async"), method), "${1}${3}_${2}${4}"))
}

// standalone binds a method that nothing is seen to call to any instance of its class.
func (in *interpreter) standalone(v *value) *value {
	if f := v.closure; f.owner != nil && f.self == nil && f.node.Func.Self != "" {
		return &value{closure: bound(f, in.anyInstance(f.owner))}
	}
	return v
}

// readParameters takes a handler's parameters as the tool's. In Rust one struct holds them all.
func (in *interpreter) readParameters(r *registration, f *closure) {
	for _, p := range f.node.Func.Params {
		switch model := in.modelOf(f, p); {
		case in.isInjected(p):
		case model != nil:
			in.readSchema(r, model)
		case p.Pattern != nil:
			in.addParameter(r, p.Pattern.Text, in.eval(p.Schema, f.scope))
		}
	}
}

func (in *interpreter) modelOf(f *closure, p program.Param) *value {
	if in.language != fact.Rust || p.IsDescribed {
		return nil
	}
	for _, declared := range in.eval(p.Type, f.scope).options() {
		if declared.isClass() {
			return declared
		}
	}
	return nil
}

var interfaceName = text.Lazy(`^I[A-Z][a-z]`)

// isInjected reports whether a parameter's type is one that the SDK or its host supplies.
func (in *interpreter) isInjected(p program.Param) bool {
	if p.Type == nil || p.IsDescribed {
		return false
	}
	name := p.Type.Text
	return slices.ContainsFunc(in.library.injected, func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		interfaceName().MatchString(name) && !text.ContainsAny(name, "Enumerable", "List", "Collection", "Dictionary", "Set")
}

// typedArgument is what a tool's handler is given for a parameter.
func (in *interpreter) typedArgument(r *registration, f *closure, p program.Param) *value {
	switch {
	case p.IsPlain || in.isInjected(p):
		return nil
	case in.modelOf(f, p) != nil:
		return in.input(r)
	}
	if p.Type != nil && text.ContainsAny(p.Type.Text, "Map", "Dictionary", "Request") || p.Type == nil {
		return dataFrom(in.toolInput)
	}
	return in.parameterInput(p, f)
}

// noteSetting looks at a value that is given to a server under a name: its instructions, or its handler of all calls.
func (in *interpreter) noteSetting(name string, c *call) {
	switch role := in.library.settings[name]; {
	case !in.usesSDK:
	case role == "instructions":
		in.addInstructions(c.arg(0), c)
	case role == "call":
		in.registerHandler(c, "call_tool", c.arg(0))
	}
}

// noteBuilt looks at what a call of unknown code has made. A definition that comes
// with its handler is served, and one without is a candidate.
func (in *interpreter) noteBuilt(v *value) {
	c := v.madeBy
	if in.noteSetting(c.name, c); c.keywords != nil {
		for i, name := range c.keywords.names {
			in.noteSetting(name, c.again(c.keywords.values[i]))
		}
	}
	if !in.usesSDK || !c.constructs && c.name != "build" && c.name != "new" && c.name != "Create" {
		return
	}
	kind := in.builtKind(c)
	switch definition := in.definitionIn(v, kind); {
	case kind == "":
	case in.field(definition, "handler") != nil:
		in.registerRecord(kind, definition, c)
	case kind == fact.Tool:
		in.addCandidate(v, definition, c.span(), c.scope.module)
	}
}

var longestChain = fact.NewLimit(256, "it builds something in too many steps to be followed")

// builtKind returns what a chain of calls defines, going by the type that it starts from.
func (in *interpreter) builtKind(c *call) fact.DefinitionKind {
	for length := 0; c.receiver != nil && c.receiver.madeBy != nil; length++ {
		if c = c.receiver.madeBy; in.facts.Exceeds(longestChain, length, c.span()) {
			return ""
		}
	}
	for n := c.calleeNode(); n != nil; n = n.Kids[0] {
		if n.Text != "" && n.Text[0] <= 'Z' && n.Text != "Builder" && n.Text != "Create" {
			return fact.DefinitionKind(in.library.definitions[n.Text])
		} else if n.Kind != program.Member {
			break
		}
	}
	return ""
}

// definitionIn makes a record of what a constructor and the calls chained to it were given.
func (in *interpreter) definitionIn(built *value, kind fact.DefinitionKind) *value {
	if built == nil || built.madeBy == nil || kind == "" {
		return built
	}
	definition := newObject()
	definition.object.copyFrom(&value{object: built.object})
	for c := built.madeBy; ; c = c.receiver.madeBy {
		in.copied++
		if c.receiver == nil || c.receiver.madeBy == nil {
			definition.object.copyFrom(&value{object: c.keywords})
			in.sortArguments(definition, c.args, kind)
			return definition
		}
		if c.name == "name" || c.name == "description" || c.name == "annotations" {
			definition.object.merge(c.name, c.arg(0))
		} else if c.name != "title" && c.name != "outputSchema" && c.name != "meta" {
			in.sortArguments(definition, c.args, kind)
		}
	}
}

// sortArguments tells the parts of a definition by their shapes, since each version of an SDK has its own order.
func (in *interpreter) sortArguments(definition *value, args []*value, kind fact.DefinitionKind) {
	o := definition.object
	for _, arg := range args {
		switch arg = arg.forced(); {
		case arg == nil || arg.kind == isConstant:
		case arg.function() != nil:
			o.set("handler", arg)
		case arg.isText() && strings.HasPrefix(strings.TrimSpace(arg.text), "{"):
			o.set("inputSchema", in.parseJSON(arg))
		case arg.isText() && kind == fact.Resource && strings.Contains(arg.text, ":/"):
		case arg.mayBeText() && o.find("name") < 0:
			o.set("name", arg)
		case arg.mayBeText():
			o.merge("description", arg)
		case arg.madeBy != nil && in.builtKind(arg.madeBy) != "":
			o.copyFrom(in.definitionIn(arg, kind))
		case in.field(arg, "Name", "Description") != nil: // C#'s options
			o.copyFrom(&value{object: arg.object})
		case o.find("inputSchema") < 0:
			o.set("inputSchema", arg)
		}
	}
}

func (in *interpreter) registerRecord(kind fact.DefinitionKind, definition *value, c *call) (isNamed bool) {
	f := in.field(definition, "handler").function()
	if f != nil && in.language == fact.CSharp && in.field(definition, "name", "Name") == nil {
		definition.object.set("name", textValue(in.defaultName(f.node.Func.Name), nil))
	}
	found := in.fromRecord(kind, definition, nil, c.span())
	for _, r := range found {
		if f != nil && in.language == fact.CSharp { // whose SDK reads the rest from the function
			if in.readParameters(r, f); r.Description.Text == "" {
				in.setDescription(r, in.eval(f.node.Func.Doc, f.scope))
			}
		}
		in.add(r, c.scope.module)
	}
	return len(found) > 0
}

// offer is a server's method that takes a definition and its handler, or definitions that have theirs.
func (in *interpreter) offer(kind fact.DefinitionKind, c *call) *value {
	if !in.usesSDK || len(c.args) == 0 || c.arg(0) != nil && c.arg(0).kind == isConstant || c.name == "tool" && len(c.args) == 1 {
		return in.unknownCall(c, c.receiver)
	}
	given := [][]*value{c.args}
	if c.arg(len(c.args)-1).function() == nil {
		given = nil
		for _, item := range in.elements(in.flattened(listOf(c.args...))) {
			given = append(given, []*value{item})
		}
	}
	for _, args := range given {
		definition := newObject()
		in.sortArguments(definition, args, kind)
		if isNamed := in.registerRecord(kind, definition, c); kind == fact.Tool {
			in.siteOf(c).resolved = in.siteOf(c).resolved || isNamed
		}
	}
	return c.receiver
}
