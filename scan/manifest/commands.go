package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/shell"
)

// run records a command line that the file makes something run.
func (r *reader) run(command fact.Snippet, context fact.Context) {
	if command.Text != "" && r.hasRoom() {
		code := fact.Code{Snippet: command, Language: cmp.Or(r.shell, fact.Shell), Context: context}
		if context.Hook != nil && context.Trigger == fact.AtStart {
			code.Stdin = []*fact.Origin{{Kind: fact.Session, At: command.At}}
		}
		r.Code = append(r.Code, code)
	}
}

// hook records a command that runs by itself, and returns its context.
func (r *reader) hook(event string, command fact.Snippet, trigger fact.Trigger) fact.Context {
	hook := &fact.Hook{Event: event, Command: command, Trigger: trigger}
	r.Hooks = append(r.Hooks, hook)
	return fact.Context{Trigger: trigger, Entry: r.file, Hook: hook}
}

func (r *reader) runHook(event string, command fact.Snippet) {
	if command.Text != "" && r.hasRoom() {
		r.run(command, r.hook(event, command, r.context.Trigger))
	}
}

// take returns a value's text, and notes that a reader knows what it is.
func (r *reader) take(v *document.Value) fact.Snippet {
	if v != nil && v.IsFlat() {
		if r.taken == nil {
			r.taken = map[*document.Value]bool{}
		}
		v.Walk(func(v *document.Value) { r.taken[v] = true })
	}
	return v.Snippet()
}

// commandLine returns a command that is given as a line, or as a program and arguments.
func (r *reader) commandLine(command, args *document.Value) fact.Snippet {
	if command.Strings() != nil {
		r.take(command)
		r.take(args)
	}
	line := command.Snippet()
	switch words := args.Strings(); {
	case command.Strings() == nil:
		return fact.Snippet{}
	case command.Is(document.List) || args != nil && !isWholeLine(line.Text):
		line.Text = shell.Quote(append(command.Strings(), words...))
	case len(words) > 0:
		line.Text += " " + shell.Quote(words)
	}
	for _, v := range slices.Concat(command.Children, args.Select("*")) {
		line.At.Start, line.At.End = min(line.At.Start, v.At.Start), max(line.At.End, v.At.End)
	}
	return line
}

// isWholeLine tells a command line, which is what the author meant and what some
// clients run, from a path with spaces in it.
func isWholeLine(command string) bool {
	program, rest, hasMore := strings.Cut(command, " ")
	return hasMore && (!strings.ContainsAny(program, `/\`) || strings.HasPrefix(rest, "-") || strings.ContainsAny(rest, "|;&"))
}

// enclosed returns what stands between each opener and the bracket that matches its last byte.
func enclosed(s fact.Snippet, opener string, closer byte) []fact.Snippet {
	var found []fact.Snippet
	for next := 0; ; {
		i := strings.Index(s.Text[next:], opener)
		if i < 0 {
			return found
		}
		start := next + i + len(opener)
		next = start
		for depth := 1; next < len(s.Text); next++ {
			if s.Text[next] == opener[len(opener)-1] {
				depth++
			} else if s.Text[next] == closer {
				depth--
			}
			if depth == 0 {
				break
			}
		}
		found = append(found, s.Slice(start, next))
	}
}

// refer records a path that the file names as something to load.
func (r *reader) refer(file *document.Value, trigger fact.Trigger) {
	if file.String() != "" {
		r.References = append(r.References, fact.Reference{From: file.At, Path: file.Text, Runs: true, Context: fact.Context{Trigger: trigger}})
	}
}

func (r *reader) runFile(path string, context fact.Context) {
	r.References = append(r.References, fact.Reference{From: r.file.Whole(), Path: path, Runs: true, Context: context})
}
