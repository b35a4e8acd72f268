package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// longestHelper is the size up to which a function may be a bundler's own.
const longestHelper = 1600

type loadKey struct {
	loader *program.Node
	scope  *scope
	id     string
}

// A helperRole is the job of a small function that bundlers and compilers add.
// Each is known by what it must contain, since its name is minified, and is
// given its meaning directly: it is called too often to be followed each time.
type helperRole uint8

const (
	unexamined helperRole = iota
	ordinary
	loader      // runs a module the first time that it is asked for
	interop     // wraps a module, or a generator, and changes nothing that matters
	reexporter  // (module, exports): export * from
	getterMaker // (exports, {name: () => value})
	awaiter     // (this, arguments, Promise, generator): an async function's body
)

func roleOf(f *closure) helperRole {
	source := f.scope.module.source(f.node)
	params := len(f.node.Func.Params)
	has := func(parts ...string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(source, part) })
	}
	switch {
	case len(source) > longestHelper:
	case params <= 1 && text.ContainsAny(source, "exports:{}", "exports: {}"):
		return loader
	case len(source) > longestHelper/2 || f.scope.module.Hits.Any(int(f.node.Start), int(f.node.End), text.TopicRisk, text.TopicCommand):
	case params == 2 && has(" in ", "enumerable", "get:") && !has("__esModule"):
		return getterMaker
	case params == 2 && has(" in ", `"default"`, "hasOwnProperty") && !has("__esModule"):
		return reexporter
	case params > 0 && params <= 3 && has(".__esModule", "default"), params == 1 && has(`({}, "__esModule"`), params == 1 && has(`({},"__esModule"`):
		return interop
	case params == 1 && has("new Promise", ".apply(", `"next"`, `"throw"`):
		return interop
	case params == 4 && has("Promise", ".next(", "throw", ".apply("):
		return awaiter
	}
	return ordinary
}

// bundlerHelper performs a call of a helper, and reports whether f is one.
func (in *interpreter) bundlerHelper(f *closure, c *call) (*value, bool) {
	h := in.historyOf(f.node)
	if h.role == unexamined {
		h.role = roleOf(f)
	}
	switch {
	case h.role == loader && (len(c.args) == 0 || c.args[0] != nil && c.args[0].kind != notText):
		return in.loadLater(f, c), true
	case len(c.args) == 0 || h.role == loader || h.role == ordinary:
		return nil, false
	case h.role == interop:
		return c.args[0], true
	case h.role == awaiter:
		body := c.again()
		body.receiver = c.arg(0)
		return in.apply(c.arg(3), body), true
	case h.role == reexporter && c.arg(1) != nil && c.arg(1).object != nil:
		exports := c.arg(1).object
		exports.classes = append(exports.classes, c.args[0])
		return nil, true
	case h.role == getterMaker && c.arg(1) != nil && c.arg(1).object != nil:
		getters := c.arg(1).object.filled()
		for i, name := range getters.names {
			in.storeMember(c.arg(0), textValue(name, nil), in.lazily(func() *value { return in.apply(getters.values[i], c.again()) }), c.span())
		}
		return nil, true
	}
	return nil, false
}

// loadLater returns a module that is run only once something is taken from it.
func (in *interpreter) loadLater(f *closure, c *call) *value {
	id, _ := c.arg(0).known()
	if id != "" {
		f.scope.moduleTable().loader = f
	}
	key := loadKey{f.node, f.scope, id}
	if in.loaded[key] == nil {
		in.loaded[key] = in.lazily(func() (exports *value) {
			if id != "" && in.passesOver(in.survey(f.scope.table, id)) {
				return nil
			}
			in.atTopLevel(f.scope.module, func() {
				s := in.evaluate(f, c, new(history))
				exports, in.frame = s.result, s.frame
			})
			return exports
		})
	}
	return in.loaded[key]
}

// loadAsModule runs a function that a bundler's table holds under a module's
// id, through the table's own loader, so that its "require" works.
func (in *interpreter) loadAsModule(f *closure) bool {
	if !f.isModule() {
		return false
	}
	in.invoke(f.scope.table.loader, &call{node: f.node, scope: f.scope, args: []*value{textValue(f.key, nil)}}).forced()
	return true
}

// noteAlias finds the uses of a name that a bundle gives to a runner, as in
// "import {spawn as Xe}", since the prefilter knows only the original.
func (in *interpreter) noteAlias(name *program.Node, v *value, s *scope) {
	m := s.module
	if !m.isBundle() && !m.onDemand || s.activation.closure != nil {
		return
	}
	if v != nil && v.later != nil && !strings.Contains(m.Text[name.Start:min(int(name.End)+200, len(m.Text))], "child_process") {
		return // loading every module here would undo the folding
	}
	if v = v.forced(); v == nil || v.api == nil || !v.api.isRunner() && !v.api.members["exec"].isRunner() {
		return
	}
	for _, use := range []string{name.Text + "(", name.Text + ".exec("} {
		for next := 1; ; {
			i := strings.Index(m.Text[next:], use)
			if i < 0 {
				break
			}
			if before := m.Text[next+i-1]; !text.IsWordByte(before) && before != '.' && before != '$' {
				m.aliases = append(m.aliases, next+i)
			}
			next += i + len(use)
		}
	}
	slices.Sort(m.aliases)
}

func (in *interpreter) isBundled(f *fact.File) bool {
	m := in.modules[f]
	return m != nil && m.syntax != nil && m.isBundle()
}

// A moduleTable is a bundler's modules, by their ids.
//
// Much of what a tool calls in a bundle only computes: dates, strings, schemas,
// compression. Reading the text of the modules for what they require shows which
// those are, so that a call into one can be taken as a call of unknown code, and
// the module left unparsed.
type moduleTable struct {
	functions map[string]*closure
	// loader is the function by which they load one another.
	loader  *closure
	surveys map[string]*survey
}

// A survey sums up a module and all that it requires.
type survey struct {
	// acts is set if any of it could touch the world.
	acts bool
	// describes is set if the module itself could hold a tool's definition.
	describes bool
	bytes     int
}

// smallestLibrary is the size from which a module that only computes is passed over.
const smallestLibrary = 8 << 10

func (s *scope) moduleTable() *moduleTable {
	if s.table == nil {
		s.table = &moduleTable{functions: map[string]*closure{}, surveys: map[string]*survey{}}
	}
	return s.table
}

// noteModule enters a function in its scope's table if its key is a module's id.
func noteModule(f *closure) {
	if f.node != nil && f.key != "" && (f.key[0]-'0' < 10 || strings.Contains(f.key, "/")) && f.scope.module.isBundle() {
		f.scope.moduleTable().functions[f.key] = f
	}
}

// isModule reports whether f is the body of one of a bundler's modules.
func (f *closure) isModule() bool {
	table := f.scope.table
	return table != nil && table.loader != nil && table.functions[f.key] != nil && table.functions[f.key].node == f.node
}

// passesOver reports whether a module is a library that can touch nothing and,
// while tools are still being defined, that none is made from.
func (in *interpreter) passesOver(s *survey) bool {
	return s != nil && !s.acts && s.bytes >= smallestLibrary && (in.serving || in.inLibrary || !s.describes)
}

func (in *interpreter) survey(table *moduleTable, id string) *survey {
	if s := table.surveys[id]; s != nil {
		return s
	}
	f := table.functions[id]
	s := &survey{acts: f == nil}
	table.surveys[id] = s
	if f == nil {
		return s
	}
	m := f.scope.module
	source := m.source(f.node)
	s.bytes = len(source)
	s.describes = s.bytes < 2*smallestLibrary || text.ContainsAny(source, "description:", `"description"`, "Description:") || !strings.Contains(source, "prototype")
	s.acts = text.ContainsAny(source, "fetch(", "XMLHttpRequest", "WebSocket", "import(") || m.holdsCommand(int(f.node.Start), int(f.node.End)) ||
		slices.ContainsFunc(m.Hits.Within(text.TopicRisk, int(f.node.Start), int(f.node.End)), func(hit int) bool { return !strings.HasPrefix(m.Text[hit:], "Function(") })
	// What it requires is the only argument of a call: a module's id, or a name given to require.
	for rest := source; !s.acts && strings.Contains(rest, "("); {
		var callee string
		callee, rest, _ = strings.Cut(rest, "(")
		isRequire := strings.HasSuffix(callee, "require")
		if !isRequire && (rest == "" || rest[0]-'0' >= 10 && rest[0] != '"') {
			continue
		}
		argument, _, _ := strings.Cut(rest[:min(len(rest), longestID)], ")")
		if name := strings.Trim(argument, "\"'`"); isRequire {
			s.acts = !in.library.inert[strings.TrimPrefix(name, "node:")]
		} else if table.functions[name] != nil {
			inner := in.survey(table, name)
			s.acts, s.bytes = inner.acts, min(s.bytes+inner.bytes, smallestLibrary)
		}
	}
	return s
}

const longestID = 200
