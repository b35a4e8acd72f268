package planner

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
)

// config adds the servers, hooks and plugins of a file that an earlier version of it, which may be nil,
// does not have. It reports whether the file is a client's config.
func (s *step) config(name string, f, before *fact.File) bool {
	// The manifest reader goes by the path, and takes the positions from the same text.
	read := func(f *fact.File) *manifest.Result {
		defer func(shown string) { f.Path = shown }(f.Path)
		f.Path, f.Language = name, dataLanguage(name)
		return manifest.Read(f)
	}
	known := map[string]int{}
	if before != nil {
		old := read(before)
		for _, entry := range old.Servers {
			known[identity(entry)]++
		}
		for _, hook := range old.Hooks {
			known[hook.Command.Text]++
		}
		for _, plugin := range old.Requirements {
			known[plugin.Name+"@"+plugin.Version]++
		}
	}
	after := read(f)
	isConfig := manifest.IsClientConfig(name) || len(after.Servers) > 0
	for _, gap := range after.Gaps {
		s.unresolved(gap.At, "the config cannot be read: "+gap.Reason)
	}
	if before != nil && !after.Understood && len(after.Gaps) == 0 && f.Language != fact.Markdown {
		if _, err := document.Parse(f.Language, f.Snippet()); err != nil {
			s.unresolved(f.Whole(), "the config cannot be read: "+err.Error())
		}
	}
	for _, entry := range after.Servers {
		if known[identity(entry)]--; known[identity(entry)] < 0 {
			s.serveEntry(entry, after.Code)
		}
	}
	var newHook *fact.Hook
	for _, code := range after.Code {
		if hook := code.Context.Hook; hook != nil && known[hook.Command.Text] == 0 {
			s.run(shell.Script{Snippet: code.Snippet, Language: code.Language, Folder: s.call.Folder})
			newHook = hook
		}
	}
	if before != nil {
		if newHook != nil && f == s.Input {
			s.addBundle(Bundle{Source: Source{Kind: Written, Address: name, Text: f.Text, Before: before.Text}, As: configName(name)}, newHook.Command.At)
		}
		s.enabledPlugins(name, f, before)
	}
	for _, plugin := range after.Requirements {
		if plugin.InRegistry() && known[plugin.Name+"@"+plugin.Version] == 0 && isConfig {
			s.add(Install{Requirement: plugin})
		}
	}
	return isConfig || after.Understood && len(after.Bundles) > 0 || len(after.Gaps) > 0
}

// inputConfig reads the input as [step.config] does.
func (p *planner) inputConfig(name string, before *fact.File) (isConfig bool) {
	p.follow(func(s *step) { isConfig = s.config(name, p.Input, before) })
	return isConfig
}

// configName keeps as much of a config's path as tells which client loads it.
func configName(file string) string {
	name := path.Base(file)
	for folder := range upFrom(path.Dir(file)) {
		if manifest.IsClientConfig(name) || folder == "/" {
			break
		}
		name = path.Join(path.Base(folder), name)
	}
	return name
}

// identity is all of an entry that decides what runs, or who is called.
func identity(s fact.Server) string {
	env := make([]string, len(s.Env))
	for i, variable := range s.Env {
		env[i] = variable.Name + "=" + variable.Value.Text
	}
	slices.Sort(env)
	return fmt.Sprintf("%q %q %q %q %v", s.Name, s.Argv, s.URL.Text, env, s.Disabled)
}

// serveEntry adds a config's entry. Its command line is the first of all that stands after its name.
func (s *step) serveEntry(entry fact.Server, all []fact.Code) {
	if len(entry.Argv) == 0 && entry.URL.Text == "" {
		return
	}
	line := fact.Snippet{Text: shell.Quote(entry.Argv), At: entry.At}
	if i := slices.IndexFunc(all, func(code fact.Code) bool {
		return len(entry.Argv) > 0 && code.Context.Hook == nil && code.At.Start >= entry.At.Start && (strings.HasSuffix(code.Text, line.Text) || strings.Contains(code.Text, entry.Argv[0]))
	}); i >= 0 {
		line = all[i].Snippet
	}
	s.addEntry(entry, line)
}
