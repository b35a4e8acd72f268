package hook

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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
	links   map[string]string
	usual   []file
	changes []change
	detours
}

// readCommand objects to commands that weaken vetgate, and returns what the rest do to files.
func (r *review) readCommand(command string, language fact.Language) []change {
	const longest = 256 << 10 // the gate has a longer one reviewed
	if len(command) > longest {
		return nil
	}
	s := r.follow(command, language, false)
	if s.hasDoubt {
		known := map[string]bool{}
		for _, c := range s.changes {
			known[c.path] = true
		}
		return append(s.changes, slices.DeleteFunc(r.follow(command, language, true).changes, func(c change) bool { return known[c.path] })...)
	}
	return s.changes
}

// follow reads a command once. With cdFails, each cd that may fail does.
func (r *review) follow(command string, language fact.Language, cdFails bool) *script {
	s := &script{review: r, text: command, start: r.reader.Dir, folders: map[int]string{}, links: map[string]string{}}
	s.made, s.cdFails = map[string]bool{}, cdFails
	if cdFails {
		s.resumes = resumesIn(command)
	}
	source := &fact.File{Text: command + otherOutputs(command)}
	result := shell.Watch(fact.Context{Entry: source}, s.start, s, func(c *shell.Call) {
		c.Run(shell.Script{Snippet: source.Snippet(), Language: language, Env: r.variablesOf(command)})
	})
	s.take(result.Effects)
	for _, code := range result.Code {
		s.folder = s.folders[code.At.Start]
		s.readInline(code)
	}
	return s
}

var variableUse = text.Lazy(`\$\{?(?i:env:)?(\w+)`)

// variablesOf gives the variables that a command takes from the environment, so that its paths are known.
func (r *review) variablesOf(command string) map[string]string {
	values := map[string]string{"PWD": r.reader.Dir}
	for _, m := range variableUse().FindAllStringSubmatch(command, -1) {
		if value := r.Getenv(m[1]); value != "" && m[1] != "PWD" {
			values[m[1]] = value
		}
	}
	return values
}

// otherOutputs spells redirections such as 2>FILE as plain ones. The shell reader passes over them, as they carry no data.
func otherOutputs(command string) string {
	if !strings.Contains(command, ">") {
		return ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return ""
	}
	var lines strings.Builder
	syntax.Walk(file, func(node syntax.Node) bool {
		if r, ok := node.(*syntax.Redirect); ok && r.N != nil && r.N.Value != "1" && slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob}, r.Op) {
			lines.WriteString("\nerrors >" + command[r.Word.Pos().Offset():r.Word.End().Offset()])
		}
		return true
	})
	return lines.String()
}

// Command is part of [shell.Watcher].
func (s *script) Command(c *shell.Call) {
	s.take(c.Effects())
	s.folder = s.locate(s.start, c.Folder)
	s.folders[c.At.Start] = s.folder
	if c.Skip = s.fails(c); c.Skip {
		return
	}
	s.checkOwnCommand(c.Program, c.Args)
	switch {
	case c.Name == "cd" && len(c.Args) == 0:
		s.start = s.locate(s.start, "~")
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
		switch {
		case e.Kind == fact.Delete:
			s.add(s.start, change{path: e.Object, removes: true})
		case e.Kind != fact.Write:
		case path.Base(e.Object) == "*": // an archive's members, whose names are not known
		case slices.Contains(s.handled, path.Base(e.Object)):
		default:
			s.add(s.start, change{path: e.Object, rewrite: rewriteBy(e)})
		}
	}
	s.taken = len(effects)
}

// rewriteBy returns what a write makes of a file, if the command spells that out.
func rewriteBy(e fact.Effect) func(string) (string, bool) {
	if fact.HasHole(e.Content) || e.Input(fact.FileData) != nil {
		return nil
	}
	return func(before string) (string, bool) {
		appends := `(?i)>>\s*["']?(?:\$|\S*` + regexp.QuoteMeta(strings.ToValidUTF8(path.Base(e.Object), "")) + `)|\btee\s[^\n|]*(?:-\w*a\b|-append)|\badd-content\b|\s-append\b`
		if regexp.MustCompile(appends).MatchString(e.At.Text()) {
			return before + e.Content, true
		}
		return e.Content, true
	}
}
