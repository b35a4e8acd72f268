package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// A Go server passes its tools through generic wrappers, toolsets, filters and middleware, and
// each step blurs which handler is whose. So a tool is taken where it first meets a handler.

// notePaired registers a tool that stands beside a handler: among a call's arguments, a struct's fields or a function's results.
func (in *interpreter) notePaired(c *call) {
	if in.language != fact.Go || !in.usesSDK || in.serving {
		return
	}
	given := c.everything()
	if tool, handler := slices.IndexFunc(given, isToolDefinition), slices.IndexFunc(given, isHandler); tool >= 0 && handler >= 0 {
		for _, r := range in.fromRecord(fact.Tool, given[tool], given[handler], c.span()) {
			in.add(r, c.scope.module)
		}
	}
}

// isToolDefinition reports whether an SDK's Tool{...} or NewTool(...) made v.
func isToolDefinition(v *value) bool {
	return slices.ContainsFunc(v.options(), func(v *value) bool {
		c := v.madeBy
		return c != nil && (c.name == "Tool" && c.keyword("Name") != nil || strings.HasPrefix(c.name, "NewTool") && !strings.Contains(c.name, "Result") && c.arg(0).mayBeText())
	})
}

// isHandler reports whether v is a function that takes a context and more.
func isHandler(v *value) bool {
	f := v.function()
	return f != nil && len(f.node.Func.Params) > 1 && isContext(f, f.node.Func.Params[0])
}

// wrappedBy lists the handlers that a wrapper was made from, which it may call by reflection.
func wrappedBy(wrapper *closure) (handlers []*closure) {
	const deepest = 4
	for queue := []*closure{wrapper}; len(queue) > 0 && len(handlers) < deepest; queue = queue[1:] {
		maker := queue[0].scope.activation.closure
		if maker == nil {
			continue
		}
		for _, p := range maker.node.Func.Params {
			if p.Pattern == nil {
				continue
			}
			if holder, slot := queue[0].scope.lookup(p.Pattern.Text); holder != nil && isHandler(holder.values[slot]) && holder.values[slot].choices == nil {
				handlers, queue = append(handlers, holder.values[slot].closure), append(queue, holder.values[slot].closure)
			}
		}
	}
	return handlers
}

// serveWrapped serves a wrapper, reads the input of the handlers inside it, and calls those that it was not seen to.
func (in *interpreter) serveWrapped(r *registration, wrapper *closure, serveWrapper func()) {
	wrapped := wrappedBy(wrapper)
	calls := make([]int, len(wrapped))
	for i, f := range wrapped {
		calls[i] = in.historyOf(f.node).calls
	}
	serveWrapper()
	for i, f := range wrapped {
		if args := in.argumentsFor(r, f); in.historyOf(f.node).calls == calls[i] {
			in.serveTool(r, f, func() *value { return in.invoke(f, &call{node: f.node, scope: f.scope, args: args}) })
		}
	}
}

// translated returns what t("KEY", "The default text") gives: that text, unless the user has another.
func translated(c *call, result *value) *value {
	key, isKey := c.arg(0).known()
	if len(c.args) != 2 || c.isMethod || !isKey || strings.Contains(key, " ") || !c.arg(1).isText() || !strings.Contains(c.arg(1).text, " ") ||
		slices.ContainsFunc(result.options(), func(v *value) bool { return !v.isOpaque() }) {
		return result
	}
	return either(c.arg(1), result)
}

// results is the value of a Go function that has several. Each stays in its place.
func results(values []*value) *value {
	list := listOf(values...)
	list.object.isResults = true
	return list
}

func (v *value) isResults() bool { return v != nil && v.object != nil && v.object.isResults }

// eitherResults merges those of two returns, place by place.
func eitherResults(a, b *value) *value {
	merged := make([]*value, max(len(a.object.items), len(b.object.items)))
	for i := range merged {
		merged[i] = either(itemOf(a, i), itemOf(b, i))
	}
	return results(merged)
}

// resultAt picks one of a call's results. A call with no more than a value and an error gives that value as its first.
func resultAt(v *value, i int) *value {
	return v.each(func(v *value) *value {
		switch {
		case v.isResults():
			return itemOf(v, i)
		case i == 0:
			return v
		case v != nil && v.madeBy != nil && isSensitive(v.origins): // unknown code may put it in any of its results
			return dataFrom(v.origins...)
		}
		return nil
	})
}

// typedMember is a member of a Go struct that was not seen to be set: any value of its field's type, or of a client that it embeds.
func (in *interpreter) typedMember(base *value, name string, s *scope) *value {
	return base.each(func(base *value) *value {
		if base == nil || base.object == nil || len(base.object.classes) == 0 {
			return nil
		}
		if declared, isField := in.inherited(base, base, program.TypeOfField+name, 0); isField {
			return in.instanceOf(declared, nil, s.module.program, s)
		}
		embedded, _ := in.inherited(base, base, program.TypeOfField, 0)
		if embedded = embedded.forced(); embedded != nil && embedded.api != nil && embedded.api.operation == "service" {
			return in.instanceOf(embedded, nil, s.module.program, s)
		}
		return nil
	})
}

// isUnknown reports whether nothing at all is known of v.
func (v *value) isUnknown() bool { return v == nil || v.isOpaque() && len(v.origins) == 0 }
