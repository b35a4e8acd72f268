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

// config adds the servers, hooks and plugins of the input that an earlier version of it, which may be nil,
// does not have. It reports whether the input is a client's config.
func (p *planner) config(file string, before *fact.File) bool {
	// The manifest reader goes by the path, and takes the positions from the same text.
	read := func(f *fact.File) *manifest.Result {
		defer func(shown string) { f.Path = shown }(f.Path)
		f.Path, f.Language = file, dataLanguage(file)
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
	after := read(p.Input)
	for _, gap := range after.Gaps {
		p.unresolved(gap.At, "the config cannot be read: "+gap.Reason)
	}
	if before != nil && !after.Understood && len(after.Gaps) == 0 && p.Input.Language != fact.Markdown {
		if _, err := document.Parse(p.Input.Language, p.Input.Snippet()); err != nil {
			p.unresolved(p.Input.Whole(), "the config cannot be read: "+err.Error())
		}
	}
	p.follow(func(s *step) {
		for _, entry := range after.Servers {
			known[identity(entry)]--
			if known[identity(entry)] < 0 {
				s.serveEntry(entry, after.Code)
			}
		}
		var newHook *fact.Hook
		for _, code := range after.Code {
			if hook := code.Context.Hook; hook != nil && known[hook.Command.Text] == 0 {
				s.run(shell.Script{Snippet: code.Snippet, Language: code.Language})
				newHook = hook
			}
		}
		if newHook != nil && before != nil {
			s.addBundle(Bundle{Source: Source{Kind: Written, Address: file, Text: p.Input.Text, Before: before.Text}, As: configName(file)}, newHook.Command.At)
		}
		if before != nil {
			s.enabledPlugins(file, before)
		}
		for _, plugin := range after.Requirements {
			if plugin.InRegistry() && known[plugin.Name+"@"+plugin.Version] == 0 && (manifest.IsClientConfig(file) || len(after.Servers) > 0) {
				s.add(Install{Requirement: plugin})
			}
		}
	})
	return manifest.IsClientConfig(file) || len(after.Servers) > 0 || after.Understood && len(after.Bundles) > 0 || len(after.Gaps) > 0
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
