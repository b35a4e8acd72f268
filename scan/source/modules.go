package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// A module is one file of source, or one piece of code found inside something else.
type module struct {
	Unit
	syntax  *syntax.File
	program *program.Node

	scope *scope
	// exports is what importing the module gives. It is set once loading begins.
	exports   *value
	wildcards []*value
	// aliases are the places where a large file uses its own name for a runner.
	aliases []int
	// commands are the places where it spells a command with a URL, once they are needed.
	commands []int
	stdin    []*fact.Origin
	isTest   bool
	// onDemand is set if, as in a bundle, a function is read only when it is called or could matter.
	onDemand bool
	// leads are further places that make a function matter then.
	leads []int
	// sweptElsewhere is set if another analysis reads the functions that nothing calls.
	sweptElsewhere bool
	// dependency is the folder of the installed package that it belongs to, if any.
	dependency string
	// foreign is something that it downloads or decodes.
	foreign *fact.Origin
	// matched says of each pattern that has been sought in it whether it was found.
	matched map[*regexp.Regexp]bool
	// handedAddresses are the last that it gave to unknown code.
	handedAddresses []*value
	// spellings holds what its own names for foreign things stand for.
	spellings map[string]string
}

// matches searches the whole text once for a pattern, however many calls ask.
func (m *module) matches(pattern *regexp.Regexp) bool {
	if m.matched == nil {
		m.matched = map[*regexp.Regexp]bool{}
	}
	if _, isKnown := m.matched[pattern]; !isKnown {
		m.matched[pattern] = pattern.MatchString(m.Text)
	}
	return m.matched[pattern]
}

func (m *module) parse(parser *syntax.Parser, source string) {
	if m.onDemand = m.onDemand && !m.hidesNames(); m.onDemand {
		m.syntax = parser.ParseFolded(m.Language, source)
		if !m.isTest && !m.isBundle() {
			m.leads = leadWords().Scan(source)[text.TopicSink]
		}
	} else {
		m.syntax = parser.Parse(m.Language, source)
	}
	m.program = program.Lower(m.Language, m.syntax)
	m.syntax.Root = syntax.Node{} // which frees the tree
}

// hidesNames reports whether the prefilter may have missed a name in it.
func (m *module) hidesNames() bool { return m.Language == fact.Python && namesInDisguise(m.Text) }

func (m *module) span(n *program.Node) fact.Span { return m.Locate(int(n.Start), int(n.End)) }

func (m *module) source(n *program.Node) string {
	if n == nil {
		return ""
	}
	return m.Text[n.Start:n.End]
}

// isBundle reports whether the file is so large that most of it must be libraries.
func (m *module) isBundle() bool { return len(m.Text) >= syntax.LargeFrom && m.syntax.Folds() }

// isNotable reports whether a part of the file could matter though nothing calls it.
func (m *module) isNotable(n *program.Node) bool {
	start, end := int(n.Start), int(n.End)
	return m.Hits.Any(start, end, text.TopicRisk, text.TopicRegistry) || anyWithin(m.aliases, start, end) || anyWithin(m.syntax.Escapes(), start, end) || m.holdsCommand(start, end)
}

// holdsCommand reports whether a part of the file spells a command that has a URL and passes something on.
func (m *module) holdsCommand(start, end int) bool {
	const reach = 300
	if m.commands == nil {
		m.commands = slices.DeleteFunc(append([]int{}, m.Hits[text.TopicCommand]...), func(hit int) bool {
			command := m.Text[hit:min(hit+reach, len(m.Text))]
			options, rest, found := strings.Cut(command, "://")
			return !found || !strings.Contains(options, " ") || strings.ContainsAny(options, "\n{};,") || !strings.ContainsAny(rest, "|;&)")
		})
	}
	return anyWithin(m.commands, start, end)
}

func anyWithin(offsets []int, start, end int) bool {
	i, _ := slices.BinarySearch(offsets, start)
	return i < len(offsets) && offsets[i] < end
}

// importing is the scene in which the module imports another.
func (m *module) importing() fact.Context {
	if m.Embedded {
		return m.Context
	}
	return fact.Context{Trigger: fact.AtImport, Entry: m.At.File}
}

// uncalled is whose a function is that nothing was seen to call.
func (m *module) uncalled() fact.Whose {
	if m.isBundle() || m.At.File.IsDependency() {
		return fact.Dependency
	}
	return fact.Own
}

// moduleRecord names CommonJS's "module" in a way that no program can redeclare.
const moduleRecord = "<module>"

// load runs a module's top level, once, and returns its exports.
func (in *interpreter) load(m *module) *value {
	if m.exports != nil {
		return m.exports
	}
	if in.isCompiled() {
		in.loadCompiled(m)
		return m.exports
	}
	shared := &scope{module: m, activation: new(activation)}
	in.parse(m)
	in.fuel += stepsAByte * len(m.Text)
	m.scope, m.exports = shared, live(func() *value { return in.exportsOf(shared) })
	if in.language == fact.JavaScript {
		exports := newObject()
		shared.add(program.Exports, exports)
		shared.add("exports", exports)
		shared.add(moduleRecord, record("exports", exports))
		shared.add("module", shared.values[shared.find(moduleRecord)])
		shared.values[shared.find(moduleRecord)].object.set("paths", in.library.root.members["module"].members["globalPaths"].value)
		file := &value{place: m.At.File.Path}
		meta := record("url", file)
		meta.object.set("filename", file)
		meta.object.set("dirname", above(file, 1))
		shared.add(program.ImportMeta, meta)
		shared.add("__dirname", textValue(".", nil))
	}
	in.atTopLevel(m, func() { in.evalLater(m.program, shared) })
	return m.exports
}

func (in *interpreter) isCompiled() bool { return in.isLinked || in.language == fact.Go }

// atTopLevel evaluates code as a module's own, whoever made it load.
func (in *interpreter) atTopLevel(m *module, evaluate func()) {
	trigger, whose := fact.AtImport, fact.Own
	if m.At.File.IsDependency() || in.inLibrary && m.isBundle() {
		trigger, whose = fact.InScript, fact.Dependency
	}
	gate, endless, dispatching := in.gate, in.endless, in.dispatching
	in.gate, in.endless, in.dispatching = nil, 0, false
	in.runRoot(root{trigger: trigger, whose: whose}, m, evaluate)
	in.gate, in.endless, in.dispatching = gate, endless, dispatching
}

// exportsOf is module.exports in JavaScript, and every top-level name elsewhere.
func (in *interpreter) exportsOf(s *scope) *value {
	if in.language == fact.JavaScript {
		exports, _ := s.values[s.find(moduleRecord)].object.get("exports")
		// Once module.exports has been replaced, the first object is no longer it.
		if options := exports.options(); len(options) > 1 && options[0].object != nil && len(options[0].object.names) == 0 {
			return (&value{choices: options[1:]}).each((*value).forced)
		}
		return exports
	}
	// In a cycle of imports, a module is handed out before it has defined all its names.
	missing := func(name string) *value {
		if slot := s.find(name); slot >= 0 {
			return s.values[slot]
		}
		if in.language == fact.Python && s.module.At.File.Name() == "__init__.py" {
			return in.importModule("."+name, s.module, s.module.At)
		}
		return nil
	}
	return &value{object: &object{slots: s.view(), classes: slices.Clip(s.module.wildcards), missing: missing}}
}
