package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// noteRoute marks a function under a decorator such as app.get("/run"), whose arguments come from a web request.
func (in *interpreter) noteRoute(c *call) {
	f := c.decorates.function()
	if f != nil && c.isMethod && in.library.routers[c.name] && c.arg(0).isText() && strings.HasPrefix(c.arg(0).text, "/") {
		in.historyOf(f.node).isRoute = true
	}
}

// isMiddleware reports whether a function takes a request and a response, by the names that every web framework gives them.
func isMiddleware(f *closure) bool {
	params := f.node.Func.Params
	return len(params) > 1 && params[0].Pattern != nil && params[1].Pattern != nil && !f.scope.module.isBundle() &&
		slices.Contains([]string{"req", "request"}, params[0].Pattern.Text) && slices.Contains([]string{"res", "response", "reply"}, params[1].Pattern.Text)
}

// requestFor returns the arguments of a route. The framework supplies some itself, and makes sure that numbers are numbers.
func requestFor(f *closure) []*value {
	m := f.scope.module
	says := func(n *program.Node, words ...string) bool {
		return n != nil && text.ContainsAny(m.source(n), words...)
	}
	args := make([]*value, len(f.node.Func.Params))
	for i, p := range f.node.Func.Params {
		isNumber := p.Type != nil && (m.source(p.Type) == "int" || m.source(p.Type) == "float")
		if !isNumber && !says(p.Default, "Depends(") && !says(p.Type, "Depends(", "Literal[") {
			args[i] = fromCaller(m.span(f.node))
		}
	}
	return args
}

// startsServer matches the name of a command that runs when none is given, or that a client would launch.
var startsServer = text.Lazy(`^[^a-z]|^$|serve|start|run|mcp|stdio|http|sse`)

// addsSubcommand reports whether a call gives a command line's parser the function for a command that the user has to name.
func (c *call) addsSubcommand() bool {
	declared := c
	for c.name == "action" && declared.name != "command" && declared.receiver != nil && declared.receiver.madeBy != nil {
		declared = declared.receiver.madeBy
	}
	if !declared.isMethod || declared.name != "command" || c.scope.module.Language == fact.Python || c.scope.module.isBundle() || c.scope.module.dependency != "" || c.scope.module.Embedded {
		return false
	}
	name, known := declared.arg(0).known()
	return known && !startsServer().MatchString(name) && !declared.names("isDefault") && !text.ContainsAny(c.scope.module.Text, "process.argv.push", "process.argv =", ".parse([")
}
