package planner

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/walk"
)

// File follows a command into the local shell script that it runs.
func (w watcher) File(c *shell.Call, name string, as fact.Language) {
	named := walk.LanguageOfFile(strings.ToLower(name))
	byShell := as.IsCommands() && shell.IsInterpreter(c.Name)
	isScript := byShell || named.IsCommands() && !shell.IsInterpreter(c.Name)
	if !isScript && (c.Program != name || path.Ext(name) != "") {
		return
	}
	w.noteWrites(c.Effects())
	s := w.stepAt(c)
	file, isSourced := s.resolve(s.folder, name), c.Name == "source" || c.Name == "."
	// The machine has already read what the command itself wrote.
	if s.isWritten(file) && file != "" || s.isTool(file) && (isSourced || !isScript) {
		return
	}
	f, err := s.read(file, maxFileBytes)
	if err != nil {
		switch {
		case !isScript || isSourced:
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, errUnknownPlace) && s.Dir != "":
			s.lacksScript()
		default:
			s.unresolved(s.at, "a script that is run cannot be read: "+err.Error())
		}
		return
	}
	script := shell.Script{Snippet: f.Snippet(), Language: scriptLanguage(f), Folder: c.Folder, Path: file, Args: c.Args, Sourced: isSourced}
	if byShell && script.Language == fact.PlainText {
		script.Language = as
	}
	if c.Program != name {
		script.Args = c.Args[slices.Index(c.Args, name)+1:]
	}
	if script.Language != fact.PlainText {
		s.runOnce(file, script)
	}
}

// isTool reports whether a file is part of what is already installed, as the system's
// programs, a dependency's and the user's own start-up files are.
func (s *step) isTool(file string) bool {
	if inside, ok := strings.CutPrefix(file, strings.TrimSuffix(s.start, "/")+"/"); ok {
		return strings.Contains(inside, "node_modules/")
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(file, "/"), "/")
	return strings.Contains(file, "/.") || isListed("system-folders", top)
}

// scriptLanguage returns the command language that a file's name or first line gives it, or none.
func scriptLanguage(f *fact.File) fact.Language {
	language := walk.LanguageOfFile(f.Name())
	if line, _, _ := strings.Cut(f.Text, "\n"); strings.HasPrefix(line, "#!") {
		if words := shell.Unwrapped(strings.Fields(line[2:])); len(words) > 0 {
			language = walk.LanguageNamed(shell.ProgramName(words[0]))
		}
	}
	if !language.IsCommands() || language == fact.Dockerfile {
		return fact.PlainText
	}
	return language
}

// runScript follows one of the scripts of the package.json in a folder, if it has it.
func (s *step) runScript(folder, name string, args []string) {
	script := s.document(folder, "package.json").Get("scripts", name).Snippet()
	if script.Text == "" {
		return
	}
	key := folder + " " + name
	if len(args) > 0 {
		script.Text += " " + shell.Quote(args)
	}
	if folder == s.resolve(s.start, s.call.Folder) {
		folder = s.call.Folder // so that its paths stay as written
	}
	s.runOnce(key, shell.Script{Snippet: script, Language: fact.Shell, Folder: folder})
}

// runOnce follows a script, unless it is already running.
func (s *step) runOnce(key string, script shell.Script) {
	if !s.running[key] {
		s.running[key] = true
		s.run(script)
		delete(s.running, key)
	}
}

// run has the machine follow more code, as far as one plan's allowance goes.
func (s *step) run(script shell.Script) {
	const allowance, leastCost = 4 << 20, 4 << 10
	if s.followed += max(len(script.Text), leastCost); s.followed > allowance {
		s.unresolved(s.Input.Whole(), "it leads to more than 1,024 scripts and servers, or 4 MiB of them")
		return
	}
	s.call.Run(script)
}

func (s *step) lacksScript() {
	if s.at.File == s.Input && len(s.absent) == 0 {
		s.absent = append(s.absent, fact.Remark{At: s.at, Text: "a script that is run was not found"})
	}
}
