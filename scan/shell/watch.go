package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A Watcher is shown each step of a script as the machine comes to it.
type Watcher interface {
	// Command is given every command, and again without each wrapper around it. In a
	// Dockerfile it is also given FROM, COPY, ADD, WORKDIR and RUN's options, named in capitals.
	Command(c *Call)
	// File is given a command that takes its code from a file, and that file's path as written.
	File(c *Call, path string, as fact.Language)
}

// Watch is Analyze for code that is about to be run from the folder dir, which may be unknown.
// start is given an empty command in the scene's entry file, from which to run that code.
//
// A scan asks only where data may come from, and a watcher what a word will be. So here a
// variable lasts only as long as it would, and one that a branch changes is unknown.
func Watch(scene fact.Context, dir string, watcher Watcher, start func(*Call)) *Result {
	m := newMachine(fact.Code{Snippet: fact.Snippet{At: scene.Entry.Whole()}, Context: scene})
	m.watch = &watch{Watcher: watcher, dir: dir, exported: map[string]bool{}, functions: map[string]*function{}}
	start(m.callOf(&command{at: scene.Entry.Whole()}))
	return m.finish()
}

type watch struct {
	Watcher
	dir      string
	exported map[string]bool
	// functions are shared, since a script that is sourced leaves its own behind.
	functions map[string]*function
	// buildArguments are those of the command line, which beat the defaults of a Dockerfile.
	buildArguments map[string]string
}

// A Call is one command. It is valid only while the watcher has it.
type Call struct {
	// Name is the program's name as ProgramName gives it; Program is as written.
	Name, Program string
	Args          []string
	At            fact.Span
	Stdin         string
	// Folder is the working folder, from where the script started. Like the words, it may have holes.
	Folder string
	// Skip is for the watcher to set, if the command is to be taken for one that does nothing.
	Skip bool

	m *machine
	c *command
}

func (m *machine) callOf(c *command) *Call {
	return &Call{Name: c.name, Program: c.program.text, Args: textsOf(c.args), At: c.at, Stdin: c.stdin.text, Folder: m.folder, m: m, c: c}
}

// show hands a command to the watcher. It also stands in for the commands by which a
// script finds a folder, and reports whether it did.
func (m *machine) show(c *command) (out data, handled bool) {
	if m.watch == nil {
		return data{}, false
	}
	call := m.callOf(c)
	m.watch.Command(call)
	switch operand := joined(c.args).text; {
	case call.Skip:
		return data{}, true
	case c.name == "unset":
		for _, name := range c.args {
			delete(m.variables, name.text)
			delete(m.watch.exported, name.text)
		}
	case c.name == "dirname" && len(c.args) == 1 && !fact.HasHole(operand):
		return data{text: path.Dir(operand)}, true
	case c.name == "mktemp" && !c.hasArg("-p|--tmpdir") && len(c.parse().operands) == 0:
		return data{text: "/tmp/" + m.unknown(c.at).text}, true
	case c.name == "pwd":
		return m.absolute(".")
	case (c.name == "realpath" || c.name == "readlink" && c.hasArg("-f|-e|-m")) && len(c.parse().operands) == 1:
		return m.absolute(c.parse().operands[0].text)
	}
	return data{}, false
}

// absolute spells a path from the root or the home folder, for a watcher. It reports whether that is known.
func (m *machine) absolute(file string) (data, bool) {
	switch file = m.locate(file); {
	case m.watch == nil || fact.HasHole(file):
		return data{}, false
	case path.IsAbs(file) || strings.HasPrefix(file, "~"):
		return data{text: path.Clean(file)}, true
	}
	return data{text: path.Join(m.watch.dir, file)}, m.watch.dir != ""
}

// goBack gives the folder of a cd that names none, for a watcher: the home folder, or the one
// that the latest cd or pushd has left. It notes the one that is left now.
func (m *machine) goBack(c *command, operands []data) (folder string) {
	const pushed = "pushd folder" // no script can name it
	switch {
	case m.watch == nil:
		return ""
	case c.name == "popd":
		folder = m.variables[pushed].text
		delete(m.variables, pushed)
	case len(operands) == 0:
		folder = "~"
	default:
		folder = m.variables["OLDPWD"].text
	}
	if left, isKnown := m.absolute("."); isKnown {
		if m.variables["OLDPWD"] = left; c.name == "pushd" {
			m.variables[pushed] = left
		}
	}
	return folder
}

func (m *machine) showFile(c *command, file data) {
	if m.watch != nil {
		m.watch.File(m.callOf(c), file.text, c.language())
	}
}

// showSource shows the file, if any, from which a command is handed its code, as in "sh < setup.sh".
func (m *machine) showSource(c *command, code data) {
	if file := fact.Find(code.origins, fact.FileData); file != nil && m.watch != nil {
		name := file.Detail // it is spelled from where the script started
		if m.folder != "" && !path.IsAbs(name) && !strings.HasPrefix(name, "~") {
			name = path.Join(m.watch.dir, name)
		}
		m.showFile(c, data{text: name})
	}
}

// Environment returns the variables that the script hands to the command, with their names in capitals.
func (c *Call) Environment() map[string]string {
	env := map[string]string{}
	c.m.fuel -= len(c.m.watch.exported) / 8
	for _, name := range slices.Sorted(maps.Keys(c.m.watch.exported)) {
		env[strings.ToUpper(name)] = c.m.variables[name].text
	}
	return env
}

// Inherits returns a variable of the caller's environment that has a say in an argument,
// as in ${NAME:-default}, or "".
func (c *Call) Inherits(arg int) string {
	if o := fact.Find(c.c.args[arg].origins, fact.Variable); o != nil {
		return o.Detail
	}
	return ""
}

// Effects returns what the script has done so far.
func (c *Call) Effects() []fact.Effect { return c.m.result.Effects }

// Execute follows the command that starts at one of the arguments.
func (c *Call) Execute(from int) {
	c.c.followed = true
	c.m.execute(c.c.args[from:], c.c.stdin, c.At)
}

// A Script is more code that a command sets off.
type Script struct {
	fact.Snippet
	Language fact.Language
	Folder   string
	// Path is its $0, and Args the rest.
	Path string
	Args []string
	// Env is added to its environment. For a Dockerfile it holds the build's arguments.
	Env map[string]string
	// Sourced is set when its variables outlast it.
	Sourced bool
}

// Run follows a script as a part of the command. It brings fuel of its own, so the
// watcher must limit how many it runs.
func (c *Call) Run(script Script) {
	m := c.m
	c.c.followed = true
	if m.fuel < 0 {
		return
	}
	if !script.Sourced {
		defer m.isolate()()
	}
	defer m.keepFolder()()
	m.fuel += fuelFor(script.Text)
	m.folder = script.Folder
	if script.Language == fact.Dockerfile {
		defer func(outer map[string]string) { m.watch.buildArguments = outer }(m.watch.buildArguments)
		m.watch.buildArguments = script.Env
		m.variables, m.watch.exported = map[string]data{}, map[string]bool{}
	} else {
		for name, value := range script.Env {
			m.variables[name], m.watch.exported[name] = data{text: value}, true
		}
	}
	if script.Path != "" {
		m.variables["0"], m.variables["BASH_SOURCE"] = data{text: script.Path}, data{text: script.Path}
	}
	for _, arg := range script.Args {
		m.pending = append(m.pending, m.literal(arg))
	}
	m.run(script.Language, script.Snippet, data{})
	m.pending = nil
}
