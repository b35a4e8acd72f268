// Package source works out what JavaScript, TypeScript, Python, Go, Rust, Java and
// C# would do, without running it: which tools it offers, what each can reach, and
// where data flows.
//
// It is an abstract interpreter. It evaluates each module's top level, then each
// tool's handler, then every function that nothing called, over values that are
// known only in part. Both sides of a branch are taken. The same mechanism that
// follows an import through an alias follows a tool through a factory, and a key
// from a file to a request.
package source

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// A Unit is source code, and where the prefilter found something in it.
type Unit struct {
	fact.Code
	Hits *text.Hits
	// Embedded is set for code that is not a file of its own.
	Embedded bool
}

type interpreter struct {
	facts    fact.Facts
	language fact.Language
	library  *library
	files    *fact.Index
	deep     bool
	parser   *syntax.Parser
	// usesSDK is set when any of the code names an MCP library.
	usesSDK bool

	modules     map[*fact.File]*module
	packages    map[string][]*module
	packageDirs []string
	// packageNames holds the name in each package.json that has been read.
	packageNames map[*fact.File]string
	imported     map[importKey]*fact.File
	loaded       map[loadKey]*value
	histories    map[*program.Node]*history
	// methods lists, by a method's name, the target's own classes that have one.
	methods   map[methodKey][]*value
	holes     map[rune]*value
	holesMade int
	searches  int
	unswept   []*closure
	timers    []*closure
	roots     []root
	// written holds each path that the code saves to. Its names are the texts saved there.
	written map[string]*object
	// harmless holds the strings, handed to unknown code, that are no threat as commands.
	harmless map[string]bool
	// patterns holds what each regular expression clears.
	patterns map[string]patternClears
	// compilerOptions are those of each tsconfig.json that has been read.
	compilerOptions map[*fact.File]*document.Value
	// holdsCode says of each plain file that has been looked at whether it seems to.
	holdsCode map[*fact.File]bool
	// started is what ownCommands returns, once that is needed.
	started map[string]bool
	// takesNoFiles says of each description of an API whether it declares no upload.
	takesNoFiles map[*fact.File]bool
	// searchesOutside is where the search for modules was pointed beyond the target,
	// and searchesAnywhere where at a folder that is not known.
	searchesOutside, searchesAnywhere *fact.Span
	// outside holds the places that are already a gap for that reason, and
	// readOutside those where a file beyond the target is read.
	outside, readOutside map[fact.Span]bool
	// untraced and handedDownloads are the two kinds of loose end.
	untraced, handedDownloads []looseEnd
	// defaultClient is the one that axios is itself.
	defaultClient handle
	// exported holds the sensitive data that the code has put into its environment, by name.
	exported object
	// globals holds what the code has put on the global object, where that matters.
	globals object
	// savedModules holds the paths to which foreign code has been saved, by the name that imports it.
	savedModules map[string]string

	linkage
	evaluation
	catalog
	intake intake
}

// evaluation is the state of the code being read at the moment.
type evaluation struct {
	frame *frame
	gate  *fact.Origin
	// stdin is what this process's input has been redirected to.
	stdin []*fact.Origin
	// loops counts those around the code, and endless those that nothing ends.
	loops, endless int
	// subnets counts those that go through the hosts of a network.
	subnets int
	// repeating is set in a loop's extra rounds, which may mix the data of unrelated ones.
	repeating bool
	// dispatching is set while a tool is called by name, and inLibrary while a
	// bundle is swept for threats.
	dispatching, inLibrary bool
	// serving is set while a handler is traced, and inTwin if a larger bundle has the same tool.
	serving, inTwin bool
	inTests         bool
	// statement is the latest one that was begun.
	statement *program.Node
	// sweeping is the function that is being read though nothing called it.
	sweeping *closure

	steps, fuel, nesting int
	exhausted            bool
	// copied counts the members of lists and records that have been gone through.
	copied int
	// lastTool is the work done when a tool was last defined or called.
	lastTool int
}

// catalog is what has been learnt of the things that the code serves.
type catalog struct {
	toolInput     *fact.Origin
	registrations []*registration
	registered    map[registrationKey]*registration
	// reserve holds those whose handlers were found after their turn.
	reserve []*registration
	// largestHome is the size of the largest file that serves each tool.
	largestHome map[registrationKey]int
	// served counts the registrations whose handlers have been called.
	served         int
	handlers       []requestHandler
	handled        map[*program.Node]bool
	dispatchers    []*dispatcher
	sites          map[*program.Node]*site
	siteOrder      []*site
	candidates     []candidate
	candidateNames map[registrationKey]bool
	passages       map[fact.Snippet]bool
}

// Analyze reads units that may import one another, all of one family of
// languages. Unless deep is set, it leaves unparsed whatever neither holds a
// literal that could matter nor is called by something that does.
func Analyze(units []Unit, files *fact.Index, deep bool) *fact.Facts {
	in := newInterpreter(Family(units[0].Language), files, deep)
	all := in.adoptUnits(units)
	entries := in.entries(all)
	if !deep && manifestNames[in.language] != "" && weightOf(entries...) >= vastFrom {
		return in.analyzeVast(units, entries)
	}
	return in.analyze(all, entries)
}

func (in *interpreter) analyze(all, entries []*module) *fact.Facts {
	in.parseSmall(entries)
	// Tests come last, so that their mocks and bad inputs do not rub off on the tools.
	for _, tests := range []bool{false, true} {
		in.inTests, in.pending[0] = tests, append(in.pending[0], in.forTests...)
		for _, m := range entries {
			if m.isTest == tests {
				in.load(m)
				// Reading a definition may run a getter, and that needs a frame.
				in.frame = &frame{module: m}
			}
		}
		in.catchUp()
		in.sweep(true)
		in.serve()
		in.sweep(false)
		in.adoptCandidates()
		in.serve()
		in.fireTimers()
	}
	in.publish()
	in.joinLooseEnds()
	in.trace()
	for _, m := range all {
		in.noteUnparsed(m)
	}
	return &in.facts
}

func newInterpreter(language fact.Language, files *fact.Index, deep bool) *interpreter {
	return &interpreter{
		language: language, library: libraries[language](), files: files, deep: deep, parser: newParser(deep),
		modules: map[*fact.File]*module{}, packages: map[string][]*module{}, packageNames: map[*fact.File]string{}, loaded: map[loadKey]*value{},
		written: map[string]*object{}, harmless: map[string]bool{}, holdsCode: map[*fact.File]bool{}, readOutside: map[fact.Span]bool{}, outside: map[fact.Span]bool{},
		takesNoFiles: map[*fact.File]bool{},
		patterns:     map[string]patternClears{}, imported: map[importKey]*fact.File{}, savedModules: map[string]string{}, compilerOptions: map[*fact.File]*document.Value{},
		histories: map[*program.Node]*history{}, methods: map[methodKey][]*value{}, holes: map[rune]*value{},
		linkage:    linkage{isLinked: language.IsLinked(), namespaces: map[string]*value{}, heirs: map[*object][]*value{}},
		evaluation: evaluation{fuel: 200_000},
		catalog: catalog{
			toolInput: &fact.Origin{Kind: fact.ToolInput}, registered: map[registrationKey]*registration{}, largestHome: map[registrationKey]int{},
			handled: map[*program.Node]bool{}, sites: map[*program.Node]*site{}, passages: map[fact.Snippet]bool{}, candidateNames: map[registrationKey]bool{},
		},
	}
}

func (in *interpreter) adoptUnits(units []Unit) []*module {
	all := make([]*module, len(units))
	for i, unit := range units {
		m := &module{Unit: unit, stdin: unit.Stdin, isTest: unit.At.File.IsTest(), dependency: dependencyOf(unit.At.File), spellings: map[string]string{}}
		all[i] = m
		in.usesSDK = in.usesSDK || len(m.Hits[text.TopicRegistry]) > 0 && text.ContainsAny(m.Text, "mcp", "MCP", "Mcp", "modelcontextprotocol")
		if file := m.At.File; !m.Embedded {
			in.modules[file] = m
			if in.packages[file.Dir()] == nil {
				in.packageDirs = append(in.packageDirs, file.Dir())
			}
			in.packages[file.Dir()] = append(in.packages[file.Dir()], m)
		}
	}
	in.linked = all
	return all
}
