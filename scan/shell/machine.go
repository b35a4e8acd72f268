// Package shell works out what commands would do, without running them. It
// parses POSIX shell, PowerShell, batch files and the commands of Dockerfiles,
// Makefiles and justfiles, and follows data through variables, pipes and substitutions.
package shell

import (
	"hash/fnv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A Result is what a piece of shell does, and the data that it prints.
type Result struct {
	fact.Facts
	Output []*fact.Origin
	// Unparsed are the lines of POSIX shell that got only the lenient reader. Only Watch lists them.
	Unparsed []fact.Snippet
}

// Analyze reads code in any of the command languages. Programs in other
// languages that it finds inside are handed back in the result's Code.
func Analyze(code fact.Code) *Result {
	// A target of make's is a step that the reader may choose, even when the file is loaded unasked.
	if (code.Language == fact.Make || code.Language == fact.Just) && code.Context.Trigger == fact.AtImport {
		code.Context.Trigger = fact.Documented
	}
	m := newMachine(code)
	var stdin data
	if len(code.Stdin) > 0 {
		stdin = m.unknown(code.At, code.Stdin...)
	}
	m.result.Output = m.run(code.Language, code.Snippet, stdin).origins
	// A bomb at the top must not hide what follows it, so each line gets the text rules.
	if m.fuel < 0 && !code.Loose {
		m.result.Code = append(m.result.Code, fact.Code{Snippet: code.Snippet, Language: fact.Foreign, Context: code.Context})
	}
	return m.finish()
}

func newMachine(code fact.Code) *machine {
	return &machine{
		result: new(Result), scene: code.Context, outerHoles: code.Holes, loose: code.Loose,
		variables: map[string]data{}, pipes: map[string]data{}, holes: map[rune][]*fact.Origin{},
		sinks: map[string]func(data){}, files: map[string]*stream{}, aliases: map[string]string{}, listsAll: map[fact.Span]bool{},
		rewritten: map[string]data{}, printers: map[string]string{}, links: map[string]string{}, saved: map[string][]*fact.Origin{},
		references: map[string]bool{}, used: map[string]bool{}, remotes: map[string]string{}, held: map[string]fact.OriginKinds{},
		whole: code.At, fuel: fuelFor(code.Text),
	}
}

// A machine is the state of one script.
type machine struct {
	result     *Result
	whole      fact.Span
	scene      fact.Context
	loose      bool
	variables  map[string]data
	holes      map[rune][]*fact.Origin
	outerHoles func(rune) []*fact.Origin
	// pipes holds what each <(...) would give to the program that reads it.
	pipes map[string]data
	// sinks holds the commands of each >(...), which take what is written to it.
	sinks map[string]func(data)
	// files holds the text that the script has written, by the file's base name.
	files   map[string]*stream
	aliases map[string]string
	clones  []clone
	// links holds the path that each link of the script's making leads to.
	links map[string]string
	// rewritten holds the text that went into a filter, by the hole that came out.
	rewritten map[string]data
	// printers holds the program that alone decides what a hole stands for.
	printers map[string]string
	// saved holds the origins of what the script has written, by the file's base name.
	saved map[string][]*fact.Origin
	// references holds the variables that only name another.
	references map[string]bool
	// remotes holds the address of each git remote that the script has named, and staged the secrets that it has added.
	remotes     map[string]string
	staged      []*fact.Origin
	descriptors map[string]descriptor
	// listsAll says of each search whether it asked for every entry of its folder.
	listsAll map[fact.Span]bool
	// pending are the arguments of the script that starts next.
	pending []data
	// scopes counts the parts around the current command that may not run, or whose
	// variables do not last. replaced lists the values that they have overwritten.
	scopes   int
	replaced []binding
	// tainted counts the variables that have gained a dangerous kind of data, and deeds
	// the commands that did more than print, test or search.
	tainted, deeds int
	// loops counts those around the current command, and used holds the variables that they have read.
	loops int
	used  map[string]bool
	held  map[string]fact.OriginKinds
	// folder is the working folder, as far as the script has changed it.
	folder string
	// tested collects the data that the current condition looks at.
	tested []*fact.Origin
	// fuel counts commands, and goes below zero if some were left unread.
	fuel, depth int
	// watch is nil in a scan.
	watch *watch
}

// run reads a script and returns what it prints.
func (m *machine) run(language fact.Language, script fact.Snippet, stdin data) data {
	m.fuel -= len(script.Text) / bytesPerStep
	if !m.enter() {
		return data{}
	}
	defer m.leave()
	defer m.keepFolder()()
	switch language {
	case fact.PowerShell:
		m.variables["input"] = stdin
		script.Text = plainMarks.Replace(script.Text)
		return m.runPowerShell(script, data{})
	case fact.Batch:
		return m.runBatch(script, stdin)
	case fact.Dockerfile:
		m.runDockerfile(script)
	case fact.Make:
		m.runMakefile(script)
	case fact.Just:
		m.runJustfile(script)
	default:
		if f := script.At.File; m.depth == 1 && f != nil && f.Language == fact.Markdown {
			script.Text = withoutPlaceholders(script.Text)
		}
		return m.runPOSIX(script, stdin)
	}
	return data{}
}

// keepFolder returns a function that undoes any change of the working folder.
func (m *machine) keepFolder() func() {
	folder := m.folder
	return func() { m.folder = folder }
}

// holeFor returns the hole that stands for a variable.
func (m *machine) holeFor(name string, origins []*fact.Origin) data {
	h := fnv.New32a()
	h.Write([]byte(name))
	return m.hole(h.Sum32(), origins)
}

// unknown returns data, made at a place, of which only the origins are known.
func (m *machine) unknown(at fact.Span, origins ...*fact.Origin) data {
	const spread = 0x9E3779B1
	return m.hole((uint32(at.Start)*spread+uint32(m.fuel))*spread, origins)
}

func (m *machine) hole(hash uint32, origins []*fact.Origin) data {
	hole := fact.Hole(firstHole + int(hash%holeCount))
	if len(origins) > 0 {
		m.holes[hole] = origins
	}
	return data{string(hole), origins}
}

func (m *machine) from(kind fact.OriginKind, at fact.Span, detail string) data {
	return m.unknown(at, &fact.Origin{Kind: kind, At: at, Detail: detail})
}

// literal returns text as written, with the origins of any holes in it.
func (m *machine) literal(text string) data {
	d := data{text: text}
	if fact.HasHole(text) {
		for _, r := range text {
			d.origins = fact.Union(d.origins, m.originsOf(r))
		}
	}
	return d
}

func (m *machine) originsOf(hole rune) []*fact.Origin {
	if origins := m.holes[hole]; origins != nil || m.outerHoles == nil || !fact.IsHole(hole) {
		return origins
	}
	return m.outerHoles(hole)
}

func (m *machine) emit(e fact.Effect) {
	const mostEffects, roomForOne = 100_000, 4 << 10
	m.fuel -= 2
	if m.within(len(m.result.Effects)+1, fact.NewLimit(int(min(mostEffects, fact.Memory/roomForOne)), tooMuch)) {
		if e.Context = m.scene; e.IsIncomplete() {
			m.notUnderstood(e.At, "it handles too many secrets or downloads at once to trace each one")
		}
		m.result.Effects = append(m.result.Effects, e)
	}
}

// gated runs a branch in the knowledge of what its condition looked at.
func (m *machine) gated(condition, branch func()) {
	m.tested = nil
	condition()
	outer := m.scene.Gate
	if gate := Gate(m.tested); gate != nil {
		m.scene.Gate = gate
	}
	defer m.unsettle()()
	branch()
	m.scene.Gate = outer
}

// Gate returns the origin, among the data that a condition looks at, that
// would let code behave differently while it is being examined.
func Gate(tested []*fact.Origin) *fact.Origin {
	for _, o := range tested {
		isHost := o.Kind == fact.Machine && strings.Contains(strings.ToLower(o.Detail), "hostname")
		isCI := o.Kind == fact.Variable && (o.Detail == "CI" || o.Detail == "GITHUB_ACTIONS")
		if o.Kind == fact.Clock || isHost || isCI {
			return o
		}
	}
	return nil
}
