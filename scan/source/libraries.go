package source

import (
	"iter"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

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
	for rest := source; !s.acts && strings.Contains(rest, "require("); {
		_, rest, _ = strings.Cut(rest, "require(")
		name, _, _ := strings.Cut(rest[:min(len(rest), longestID)], ")")
		s.acts = !in.library.inert[strings.TrimPrefix(strings.Trim(name, "\"'`"), "node:")]
	}
	for required := range requirements(source) {
		if s.acts {
			break
		}
		if table.functions[required] != nil {
			inner := in.survey(table, required)
			s.acts, s.bytes = inner.acts, min(s.bytes+inner.bytes, smallestLibrary)
		}
	}
	return s
}

const longestID = 200

// requirements yields each number or string that is the only argument of a call.
func requirements(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, found := strings.Cut(source, "(")
			source = rest
			if !found || rest == "" {
				return
			}
			if rest[0]-'0' < 10 || rest[0] == '"' {
				if id, _, closed := strings.Cut(rest[:min(len(rest), longestID)], ")"); closed && !yield(strings.Trim(id, `"`)) {
					return
				}
			}
		}
	}
}
