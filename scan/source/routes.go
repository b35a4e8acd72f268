package source

import (
	"slices"
	"strings"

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
