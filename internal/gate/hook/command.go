package hook

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// A script watches a command line, and gathers the changes that it makes to files.
type script struct {
	*review
	text string
	// start is what the shell reader's relative paths start from, and folder is where the latest command runs.
	start, folder string
	// folders has that of each command, by where the command stands in the text.
	folders map[int]string
	// handled names the files whose change by the latest command the table of programs knows better than its effects do.
	handled []string
	// search has the arguments of the latest find, whose results xargs may act on.
	search []string
	// taken counts the effects that have been turned into changes.
	taken int
	// links has the target of each name that the script has made: a link, or the answer of "which".
	links map[string]string
	// filtered has the one file from which each of the script's own is made, as by "jq FILTER FILE > NEW".
	filtered map[string]string
	usual    []file
	changes  []change
	// hasStrayed is set if the planner's reading has entered a script on disk, and isDone if a reading has ended without.
	hasStrayed, isDone bool

	// hasDoubt is set once a cd may fail. made has the folders that the script makes.
	hasDoubt bool
	made     map[string]bool
	// resumes is set for the reading in which each such cd fails. It has where
	// the script goes on if a command fails, by where that command starts.
	resumes map[int]int
	// skipped is the text that the latest failure passes over.
	skipped text.Range
}

// readCommand sends what a command installs to the gate, objects to
// what weakens vetgate, and returns what the rest does to files.
func (r *review) readCommand(command string, language fact.Language) []change {
	// The planner's reading serves, unless the command takes a variable from the environment: a plan may not trust ours.
	reader, s, variables := r.reader, r.newScript(command), r.variablesOf(command)
	if len(variables) == 0 {
		reader.Observer = s
	}
	if r.gate(reader.Command(command, language)); len(command) > planner.MaxCommandBytes {
		return nil
	}
	if !s.isDone {
		s = r.newScript(command)
		s.follow(language, variables)
	}
	// In a chain of && alone, nothing runs after a failure.
	if !s.hasDoubt || !strings.ContainsAny(strings.ReplaceAll(command, "&&", ""), ";\n&|") {
		return s.changes
	}
	detour, known := r.newScript(command), map[string]bool{}
	detour.resumes = resumesIn(command)
	detour.follow(language, variables)
	for _, c := range s.changes {
		known[c.path] = true
	}
	return append(s.changes, slices.DeleteFunc(detour.changes, func(c change) bool { return known[c.path] })...)
}

func (r *review) newScript(command string) *script {
	return &script{review: r, text: command, start: r.reader.Dir, folders: map[int]string{}, links: map[string]string{}, filtered: map[string]string{}, made: map[string]bool{}}
}

// follow has the shell reader run the command for this script alone.
func (s *script) follow(language fact.Language, variables map[string]string) {
	source := &fact.File{Path: ".", Text: s.text}
	s.Done(shell.Watch(fact.Context{Entry: source}, s.start, s, func(c *shell.Call) {
		c.Run(shell.Script{Snippet: source.Snippet(), Language: language, Env: variables})
	}).Facts)
}

// Done is part of [planner.Observer].
func (s *script) Done(facts fact.Facts) {
	if s.isDone = !s.hasStrayed; s.isDone {
		s.take(facts.Effects)
		for _, code := range facts.Code {
			s.folder = s.folders[code.At.Start]
			s.readInline(code)
		}
	}
}

var variableUse = text.Lazy(`\$\{?(?i:env:)?(\w+)`)

// variablesOf gives the variables that a command takes from the environment, so that its paths are known.
func (r *review) variablesOf(command string) map[string]string {
	values := map[string]string{}
	for _, m := range variableUse().FindAllStringSubmatch(command, -1) {
		if value := r.Getenv(m[1]); value != "" && m[1] != "PWD" && m[1] != "OLDPWD" {
			values[m[1]] = value
		}
	}
	return values
}

// Command is part of [shell.Watcher].
func (s *script) Command(c *shell.Call) {
	if s.hasStrayed = s.hasStrayed || c.At.File.Path != "."; s.hasStrayed {
		return
	}
	s.take(c.Effects())
	s.folder = s.locate(s.start, c.Folder)
	s.folders[c.At.Start] = s.folder
	if c.Skip = s.fails(c); c.Skip {
		return
	}
	s.checkOwnCommand(c.Program, c.Args)
	switch {
	case c.Name == "apply_patch", c.Name == "applypatch":
		for _, patched := range readPatch(c.Stdin + strings.Join(c.Args, "\n")) {
			s.touch(patched, patched.path)
		}
	case (c.Name == "which" || c.Name == "command") && slices.Contains(c.Args, "vetgate"):
		s.links[filepath.Join(s.folder, "vetgate")] = s.Self
	}
	s.runListed(c.Name, c.Args)
}

// File is part of [shell.Watcher]. What a script on disk does to files is not followed.
func (*script) File(*shell.Call, string, fact.Language) {}

// take turns the effects since the last command into changes.
func (s *script) take(effects []fact.Effect) {
	for _, e := range effects[s.taken:] {
		if e.Kind == fact.Write {
			s.noteSource(e)
		}
		switch {
		case e.Kind == fact.Delete:
			s.add(s.start, change{path: e.Object, removes: true})
		case e.Kind != fact.Write:
		case path.Base(e.Object) == "*":
			s.unpack(e)
		case slices.Contains(s.handled, path.Base(e.Object)):
		default:
			s.add(s.start, change{path: e.Object, rewrite: rewriteBy(e)})
		}
	}
	s.taken = len(effects)
}

// noteSource goes by the first write of a file. After a second, what it holds is not known.
func (s *script) noteSource(write fact.Effect) {
	path, source := filepath.Clean(s.locate(s.start, write.Object)), ""
	if _, isAgain := s.filtered[path]; !isAgain && len(write.Inputs) == 1 && write.Inputs[0].Kind == fact.FileData && !strings.Contains(write.At.Text(), ">>") {
		source = filepath.Clean(s.locate(s.start, write.Inputs[0].Detail))
	}
	s.filtered[path] = source
}

// sideOutput is a redirection such as 2>FILE, to which the shell reader gives no content.
var sideOutput = text.Lazy(`[02-9}]>[^&]`)

// rewriteBy returns what a write makes of a file, if the command spells that out.
func rewriteBy(e fact.Effect) func(string) (string, bool) {
	if fact.HasHole(e.Content) || e.Input(fact.FileData) != nil || e.Content == "" && sideOutput().MatchString(e.At.Text()) {
		return nil
	}
	return func(before string) (string, bool) {
		if planner.Appends(&e) {
			return before + e.Content, true
		}
		return e.Content, true
	}
}
