package hooksettings

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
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

// isRunBy reports whether a handler runs the hook, and whether that is all it does.
func isRunBy(handler *document.Value, self string) (runs, alone bool) {
	line := handler.First("command", "bash").String()
	if args := handler.Get("args").Strings(); len(args) > 0 {
		line = shell.Quote(append([]string{line}, args...))
	}
	// PowerShell's call operator aside, the two shells spell it alike.
	effects := shell.Analyze(fact.Code{Snippet: snippetOf(strings.TrimPrefix(line, "& ")), Language: fact.Shell}).Effects
	effects = slices.DeleteFunc(effects, func(e fact.Effect) bool { return e.Kind != fact.Run })
	runs = slices.ContainsFunc(effects, func(e fact.Effect) bool {
		return IsVetgate(e.Object, self) && len(e.Args) > 0 && e.Args[0] == "hook"
	})
	return runs, runs && len(effects) == 1
}

// Entries describes each place where settings run the hook, with all that
// decides when and how: equal descriptions mean that it runs alike.
func Entries(root *document.Value, self string) []string {
	var entries []string
	for event := range root.Get("hooks").Members() {
		for group := range root.Get("hooks", event.Key).Items() {
			for _, handler := range slices.AppendSeq([]*document.Value{group}, group.Get("hooks").Items()) {
				if runs, _ := isRunBy(handler, self); runs {
					entries = append(entries, fmt.Sprintf("%q %q %q %s", root.Get("version"), event.Key, group.Get("matcher"), describe(handler)))
				}
			}
		}
	}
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

// entry returns what goes into the list of one of a client's events.
func (h Hook) entry(c *Client, e event) hujson.Value {
	const margin = 15 * time.Second
	var handler []string
	set := func(key string, value any) {
		var b strings.Builder
		encoder := json.NewEncoder(&b)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a string, a number or a boolean
		handler = append(handler, `"`+key+`":`+b.String())
	}
	set("type", "command")
	switch {
	case c.keyedByShell:
		set("bash", h.forPOSIX())
		set("powershell", h.forPowerShell())
	case runtime.GOOS == "windows" && !c.alwaysPOSIX:
		set("command", h.forPowerShell())
	default:
		set("command", h.forPOSIX())
	}
	set(c.timeoutKey, (h.Deadline+margin)/c.timeoutUnit)
	if c.failsClosed {
		set("failClosed", true)
	}
	if c.flat && e.matcher != "" {
		set("matcher", e.matcher)
	}
	entry := "{" + strings.Join(handler, ",") + "}"
	if !c.flat {
		entry = fmt.Sprintf(`{"matcher":%q,"hooks":[%s]}`, e.matcher, entry)
	}
	return parse(entry)
}

// argv has forward slashes, which every shell on Windows takes as they are.
func (h Hook) argv() []string {
	argv := append([]string{h.Program, "hook"}, h.Flags...)
	for i := range argv {
		argv[i] = filepath.ToSlash(argv[i])
	}
	return argv
}

func (h Hook) forPOSIX() string { return shell.Quote(h.argv()) }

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

// Switches lists the settings that keep hooks from running.
func Switches(root *document.Value) []string {
	var set []string
	for _, off := range [][2]string{
		{"disableAllHooks", "true"}, {"allowManagedHooksOnly", "true"},
		{"features.hooks", "false"}, {"features.codex_hooks", "false"},
		{"hooksConfig.enabled", "false"}, {"hooks.enabled", "false"}, {"tools.enableHooks", "false"},
		{"hooksConfig.disabled.*", "vetgate"}, {"hooks.disabled.*", "vetgate"}, {"chat.useHooks", "false"},
	} {
		if slices.ContainsFunc(root.Select(off[0]), func(v *document.Value) bool { return strings.Contains(v.Text, off[1]) }) {
			set = append(set, strings.TrimSuffix(off[0], ".*"))
		}
	}
	return set
}
