package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// A requestHandler is a low-level server's function for one kind of request.
type requestHandler struct {
	// request is what the registration says of the kind, which a minifier may have erased.
	request string
	handler *value
	call    *call
}

func (in *interpreter) registerHandler(c *call, request string, handler *value) {
	if handler == nil {
		return
	}
	for _, option := range handler.options() {
		if option.closure != nil && option.closure.node != nil && !in.handled[option.closure.node] {
			in.handled[option.closure.node] = true
			in.handlers = append(in.handlers, requestHandler{strings.ToLower(request), option, c})
		}
	}
}

// serve answers, in the abstract, every request that has become possible: first
// the lists, then a call of each tool.
func (in *interpreter) serve() {
	for in.catchUp(); len(in.handlers) > 0 || in.served < len(in.registrations); in.catchUp() {
		for len(in.handlers) > 0 {
			h := in.handlers[0]
			in.handlers = in.handlers[1:]
			in.answer(h)
		}
		for ; in.served < len(in.registrations); in.served++ {
			if r := in.registrations[in.served]; r.handler != nil {
				in.callHandler(r)
			}
		}
	}
	for len(in.reserve) > 0 {
		r := in.reserve[0]
		if in.reserve = in.reserve[1:]; !r.Traced {
			in.callHandler(r)
		}
	}
	for _, d := range in.dispatchers {
		in.dispatchAll(d)
	}
}

// answer evaluates a low-level handler. One that takes a tool's name and
// arguments is kept until the names are known.
func (in *interpreter) answer(h requestHandler) {
	source := h.handler.closure.scope.module.source(h.handler.closure.node)
	isCall := text.ContainsAny(h.request, "calltool", "call_tool", "tools/call")
	if isCall || !text.ContainsAny(h.request, "request", "/", "_") && strings.Contains(source, "arguments") {
		in.dispatchers = append(in.dispatchers, &dispatcher{requestHandler: h})
		return
	}
	var reply *value
	in.callRoot(root{trigger: fact.InScript}, h.handler.closure, func() { reply = in.apply(h.handler, h.call.again()).forced() })
	for _, kind := range []fact.DefinitionKind{fact.Tool, fact.Resource, fact.Prompt} {
		list := in.field(reply, string(kind)+"s", string(kind)+"Templates")
		if list == nil && strings.Contains(h.request, "list") && strings.Contains(h.request, string(kind)) && !strings.Contains(h.request, "request") {
			list = reply
		}
		if list != nil || kind == fact.Tool && text.ContainsAny(h.request, "listtools", "list_tools", "tools/list") {
			in.registerList(kind, list, h.call)
		}
	}
}

func (in *interpreter) registerList(kind fact.DefinitionKind, list *value, c *call) {
	complete := list != nil
	found := 0
	for _, item := range in.elements(list) {
		for _, record := range item.forced().options() {
			registrations := in.fromRecord(kind, record, nil, c.span())
			for _, r := range registrations {
				r.handler = nil // the dispatcher calls it
				in.add(r, c.scope.module)
			}
			found += len(registrations)
			complete = complete && len(registrations) > 0
		}
	}
	// A bundle holds the SDK's own list handler, which has nothing to say here.
	if kind == fact.Tool && (!c.scope.module.isBundle() || !strings.Contains(c.scope.module.source(c.node), "_registeredTools")) {
		in.siteOf(c).resolved = complete && found > 0
	}
}

// input returns a tool's arguments. Those that cannot hold text carry no data.
func (in *interpreter) input(r *registration) *value {
	arguments := newObject()
	arguments.origins = []*fact.Origin{in.toolInput}
	for _, name := range r.plain {
		arguments.object.set(name, new(value))
	}
	return arguments
}

func (in *interpreter) callHandler(r *registration) {
	handler := either(r.handler.forced(), in.field(r.handler, "createTask"))
	for _, option := range handler.options() {
		f := option.closure
		if f == nil || f.node == nil {
			continue
		}
		if r.Traced = true; in.isLinked {
			f = in.standalone(option).closure
		}
		in.takeIn(r)
		c := &call{node: f.node, scope: f.scope, args: []*value{in.input(r)}}
		if in.language != fact.JavaScript {
			c.args = in.argumentsFor(r, f)
		}
		serve := func() { in.serveTool(r, f, func() *value { return in.invoke(f, c) }) }
		if in.language == fact.Go {
			in.serveWrapped(r, f, serve)
		} else {
			serve()
		}
	}
}

// argumentsFor gives each parameter of a handler its own input, as all but JavaScript do.
func (in *interpreter) argumentsFor(r *registration, f *closure) []*value {
	var args []*value
	for i, p := range f.node.Func.Params {
		switch {
		case in.isLinked:
			args = append(args, in.typedArgument(r, f, p))
		case isContext(f, p) || p.Rest != "" && f != r.handler.function() || p.Pattern != nil && slices.Contains(r.plain, p.Pattern.Text):
			args = append(args, nil)
		case in.language == fact.Go && i < len(f.node.Func.Params)-1 && !strings.Contains(f.scope.module.source(p.Type), "Request"):
			args = append(args, nil) // what a wrapper supplies
		case in.language == fact.Go:
			if len(r.Parameters) == 0 && p.Type != nil && (p.Type.Kind == program.Name || p.Type.Kind == program.Member) && !strings.Contains(p.Type.Text, "CallTool") {
				in.readSchema(r, in.eval(p.Type, f.scope))
			}
			args = append(args, in.input(r))
		default:
			args = append(args, in.parameterInput(p, f))
		}
	}
	return args
}

func (in *interpreter) serveTool(r *registration, f *closure, handle func() *value) {
	served := root{trigger: fact.InTool, input: r.At}
	if r.Kind == fact.Tool && !r.module.At.File.IsDependency() {
		served.tool = r.Name
	}
	if r.Unlisted {
		served.trigger, served.whose = fact.InScript, fact.Dependency
	}
	in.inTwin = r.module.isBundle() && in.largestHome[r.twinKey()] > len(r.module.Text)
	in.serving, in.lastTool = true, in.work()
	defer func() { in.serving, in.inTwin = false, false }()
	in.callRoot(served, f, func() {
		const shortestSentence, deepest = 24, 4
		reply := handle().forced()
		if fact.Find(reply.taint(), fact.Environment) != nil || reply != nil && reply.object != nil && fact.Find(reply.taint(), fact.Variable) != nil && fact.Find(reply.taint(), fact.Download) == nil {
			in.emit(fact.Effect{Kind: fact.Reply, At: r.At, Inputs: reply.taint()})
		}
		for _, s := range in.stringsIn(reply, deepest) {
			in.noteImages(s, r.At)
			if len(s.text) >= shortestSentence && s.at.File != nil && (s.at.File == r.At.File || !in.isBundled(s.at.File)) {
				in.addPassage(fact.Snippet{Text: s.text, At: s.at}, fact.ForToolCaller, "the result of "+r.subject(), r.module.isTest)
			}
		}
	})
}

// A dispatcher is a handler that serves every tool, by name.
type dispatcher struct {
	requestHandler
	// next is the first registration that it has not been tried on.
	next int
}

// dispatchAll calls a dispatcher once for each listed tool. The first time it
// also calls it with an unknown name, to reach the branches of unlisted ones.
func (in *interpreter) dispatchAll(d *dispatcher) {
	module := d.call.scope.module
	if d.next == 0 && !module.isBundle() {
		d.next = -1
	}
	for ; d.next < len(in.registrations); d.next++ {
		r, name := &registration{Definition: fact.Definition{At: d.call.span(), Unlisted: module.isTest}, module: module}, new(value)
		if d.next >= 0 {
			r = in.registrations[d.next]
			name = &value{kind: isToolName, text: r.Name}
			if r.Kind != fact.Tool || r.handler != nil || r.module.isTest != module.isTest || (module.isBundle() || r.module.isBundle()) && r.module != module {
				continue
			}
		}
		r.Traced = true
		in.takeIn(r)
		params := record("name", name)
		params.object.set("arguments", in.input(r))
		args := []*value{record("params", params)}
		if in.isLinked { // whose request is its parameters, or has them as Params
			params.object.set("Name", name)
			params.object.set("Arguments", in.input(r))
			args = []*value{record("Params", params)}
			args[0].object.copyFrom(params)
			args[0].object.set("params", params)
		} else if in.language == fact.Python {
			args = []*value{name, in.input(r)}
			if d.call.decorates == nil {
				args = []*value{nil, params}
			}
		}
		in.dispatching = true
		in.serveTool(r, d.handler.closure, func() *value { return in.apply(d.handler, d.call.again(args...)) })
		in.dispatching = false
	}
}
