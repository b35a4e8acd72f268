package hooksettings

import (
	"fmt"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/shell"
)

// A Hook is the command that a client is to run.
type Hook struct {
	// Program is the absolute path of vetgate, and Flags follow its "hook".
	Program string
	Flags   []string
	// Deadline is the hook's own. The client is told to wait for longer.
	Deadline time.Duration
}

// IsVetgate reports whether a word of a command names vetgate, whose own file is self.
func IsVetgate(word, self string) bool {
	name := shell.ProgramName(word)
	return name == "vetgate" || name != "" && name == shell.ProgramName(self)
}

// programOf returns the program with which a handler runs the hook, or "", and whether that is all it does.
func programOf(handler *document.Value, self string) (program string, alone bool) {
	line := handler.First("command", "bash").String()
	if args := handler.Get("args").Strings(); len(args) > 0 {
		line = shell.Quote(append([]string{line}, args...))
	}
	// PowerShell's call operator aside, the two shells spell it alike.
	source, w := &fact.File{Path: ".", Text: strings.TrimPrefix(line, "& ")}, &hookWatcher{self: self}
	result := shell.Watch(fact.Context{Entry: source}, ".", w, func(c *shell.Call) {
		c.Run(shell.Script{Snippet: source.Snippet(), Language: fact.Shell})
	})
	runs := slices.DeleteFunc(result.Effects, func(e fact.Effect) bool { return e.Kind != fact.Run })
	return w.program, w.program != "" && len(runs) == 1
}

// A hookWatcher keeps the program of a script's "vetgate hook", as it is written.
type hookWatcher struct{ self, program string }

func (w *hookWatcher) Command(c *shell.Call) {
	if IsVetgate(c.Program, w.self) && len(c.Args) > 0 && c.Args[0] == "hook" {
		w.program = c.Program
	}
}

func (*hookWatcher) File(*shell.Call, string, fact.Language) {}

// A slot is where settings have a handler. Where a client has no groups, the handler is its own.
type slot struct{ event, group, handler *document.Value }

func handlers(root *document.Value) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for event := range root.Get("hooks").Members() {
			list := root.Get("hooks", event.Key) // of repeated keys the last counts
			for group := range list.Items() {
				for _, handler := range slices.AppendSeq([]*document.Value{group}, group.Get("hooks").Items()) {
					if !yield(slot{list, group, handler}) {
						return
					}
				}
			}
		}
	}
}

// Entries describes each place where settings run the hook, with all that
// decides when and how: equal descriptions mean that it runs alike.
func Entries(root *document.Value, self string) (entries []string) {
	for at := range handlers(root) {
		if program, _ := programOf(at.handler, self); program != "" {
			entries = append(entries, fmt.Sprintf("%q %q %q %s", root.Get("version"), at.event.Key, at.group.Get("matcher"), describe(at.handler)))
		}
	}
	slices.Sort(entries)
	return entries
}

// describe spells a value the same whatever its layout and the order of its keys.
func describe(v *document.Value) string {
	var parts []string
	for child := range v.Each() {
		parts = append(parts, describe(child))
	}
	if v.Is(document.Map) {
		slices.Sort(parts)
	}
	return fmt.Sprintf("%q:%q%s", v.Key, v.Text, parts)
}

// fillIn completes the entry that a record has for an event.
func (h Hook) fillIn(entry string) string {
	posix, powerShell := rawjson.Quote(shell.Quote(h.argv())), rawjson.Quote(h.forPowerShell())
	native := posix
	if runtime.GOOS == "windows" {
		native = powerShell
	}
	wait := h.wait()
	return strings.NewReplacer(
		"$posix", posix, "$powershell", powerShell, "$native", native, "$seconds", fmt.Sprint(wait/1000), "$milliseconds", fmt.Sprint(wait),
	).Replace(entry)
}

// wait is the client's time-out, in milliseconds.
func (h Hook) wait() int64 { return (h.Deadline + 15*time.Second).Milliseconds() }

// argv has forward slashes, which every shell on Windows takes as they are.
func (h Hook) argv() []string {
	argv := append([]string{h.Program, "hook"}, h.Flags...)
	for i := range argv {
		argv[i] = filepath.ToSlash(argv[i])
	}
	return argv
}

func (h Hook) forPowerShell() string {
	words := h.argv()
	for i, word := range words {
		if shell.Quote([]string{word}) != word || strings.ContainsAny(word, ",@") {
			words[i] = "'" + strings.ReplaceAll(word, "'", "''") + "'"
		}
	}
	if words[0][0] == '\'' {
		words[0] = "& " + words[0]
	}
	return strings.Join(words, " ")
}

// Switches lists the settings that keep any client's hooks from running.
func Switches(root *document.Value) []string { return switchesOf(clients.All(), root) }

func switchesOf(record clients.Record, root *document.Value) []string {
	var set []string
	for _, off := range record.Rows("off") {
		if slices.ContainsFunc(root.Select(off[0]), func(v *document.Value) bool { return strings.Contains(v.Text, off[1]) }) {
			set = append(set, strings.TrimSuffix(off[0], ".*"))
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}
