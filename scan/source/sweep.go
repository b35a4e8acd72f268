package source

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// sweepLater queues a function to be read if nothing calls it.
func (in *interpreter) sweepLater(f *closure) {
	if f.node == nil || f.scope.module.sweptElsewhere || !in.deep && !f.scope.module.mayMatter(f.node) {
		return
	}
	if h := in.historyOf(f.node); !h.queued {
		h.queued = true
		in.unswept = append(in.unswept, f)
	}
}

// mayMatter reports whether a function is worth reading though nothing calls it.
func (m *module) mayMatter(function *program.Node) bool {
	if m.isBundle() {
		return m.isNotable(function)
	}
	start, end := int(function.Start), int(function.End)
	return !m.onDemand || m.isNotable(function) || m.Hits.Any(start, end, text.TopicSink, text.TopicVariable) || anyWithin(m.leads, start, end)
}

// sweep calls, with unknown arguments, the functions that nothing has called:
// at first only those that may register tools, and then all the rest.
func (in *interpreter) sweep(registrarsOnly bool) {
	var postponed []*closure
	for i := 0; i < len(in.unswept); i++ { //nolint:intrange // a call may find more
		f := in.unswept[i]
		m := f.scope.module
		switch {
		case in.historyOf(f.node).calls > 0:
		case in.isCompiled() && m.isTest && !in.inTests, registrarsOnly && (!m.Hits.Any(int(f.node.Start), int(f.node.End), text.TopicRegistry) || in.handled[f.node] || m.isBundle() && f.key != "" && in.library.registrars[f.key] != ""):
			postponed = append(postponed, f)
		default:
			in.inLibrary, in.sweeping = !registrarsOnly, f
			whose := m.uncalled()
			if in.language == fact.Rust && in.inTests && !m.isTest { // only a test build compiles it
				whose = fact.Furniture
			}
			in.callRoot(root{trigger: fact.InScript, whose: whose}, f, func() { in.callUnasked(f) })
			in.inLibrary, in.sweeping = false, nil
			if !registrarsOnly {
				in.serve()
			}
		}
	}
	in.unswept = postponed
}

func (in *interpreter) callUnasked(f *closure) {
	if in.loadAsModule(f) {
		return
	}
	if f.owner != nil {
		f = bound(f, in.anyInstance(f.owner))
	}
	c := &call{node: f.node, scope: f.scope}
	if in.historyOf(f.node).isRoute {
		c.args = requestFor(f)
	} else if isMiddleware(f) {
		c.args = requestFor(f)[:1]
	}
	in.invoke(f, c)
}
