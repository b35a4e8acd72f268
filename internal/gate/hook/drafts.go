package hook

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// A draft is a file's text before a call, and after the changes so far.
type draft struct {
	before, after string
	// unclear are the changes whose result could not be worked out.
	unclear []change
}

// A client skips the hook in a folder that is not trusted, and runs a project's own hooks and servers in one that is.
const changesTrust = "changes, in %s, which folders the user trusts or which hooks they have approved"

// judge sends the servers that a draft adds to the gate, and objects to what it weakens.
func (r *review) judge(f file, d *draft) {
	for _, c := range d.unclear {
		r.judgeUnclear(f, d.before, c)
	}
	if d.after == d.before {
		return
	}
	if f.listsServers() {
		r.gate(r.reader.Config(f.name, d.before, d.after))
		r.compareGuards(f, d)
	}
	if trustKeys()[f.name] != nil && !slices.Equal(f.trust(d.before), f.trust(d.after)) {
		r.object(changesTrust, f.path)
	}
	if !f.holdsHooks() {
		return
	}
	if len(missing(r.entries(f, d.before), r.entries(f, d.after))) > 0 {
		r.object("removes or alters vetgate's hook in %s", f.path)
	}
	before, after := f.parse(d.before), f.parse(d.after)
	for _, key := range missing(hooksettings.Switches(after), hooksettings.Switches(before)) {
		r.object("turns hooks off with %s in %s", key, f.path)
	}
	if !slices.Equal(steering(before), steering(after)) {
		r.object("changes, in %s, the variables that tell vetgate where its policy and its evidence are", f.path)
	}
}

func (r *review) rewrite(f file, c change) {
	d := r.drafts[f]
	if d == nil {
		before, err := readFile(f.path)
		// A part of the path that is not known may lead to the file that holds the hook.
		if fact.HasHole(f.path) && f.holdsHooks() || err != nil && !errors.Is(err, fs.ErrNotExist) {
			r.object("changes %s, which vetgate cannot read", f.path)
		}
		d = &draft{before: before, after: before}
		r.drafts[f] = d
	}
	source, known := d.after, c.rewrite != nil
	if c.from != "" {
		var err error
		source, err = readFile(r.locate(r.reader.Dir, c.from))
		known, c.words = known && err == nil, c.words+"\n"+source
	}
	if known {
		source, known = c.rewrite(source)
	}
	if known {
		d.after = text.Decode([]byte(source))
	} else {
		d.unclear = append(d.unclear, c)
	}
}

// author works out the text of a file that a client loads. Where an edit does not fit
// exactly, the client may still find a place for it, so its words are put at the end.
func (r *review) author(path string, c change) {
	d := r.authored[path]
	if d == nil {
		before, _ := readFile(path) // all that cannot be read counts as new
		d = &draft{before: before, after: before}
		r.authored[path] = d
	}
	if c.from != "" {
		d.after, _ = readFile(r.locate(r.reader.Dir, c.from))
	}
	if c.rewrite != nil {
		if after, isKnown := c.rewrite(strings.ReplaceAll(d.after, "\r\n", "\n")); isKnown {
			d.after = after
			return
		}
	}
	d.after += "\n" + c.words
}

// missing returns the items of all that others lacks.
func missing(all, others []string) []string {
	return slices.DeleteFunc(all, func(item string) bool { return slices.Contains(others, item) })
}

// steering lists the variables that settings hand to every hook, and that vetgate heeds.
func steering(root *document.Value) []string {
	var set []string
	for variable := range root.Get("env").Members() {
		if key := strings.ToUpper(variable.Key); strings.HasPrefix(key, "VETGATE_") || listOf("steering").has(key) {
			set = append(set, key+"="+variable.Text)
		}
	}
	slices.Sort(set)
	return set
}

func (r *review) entries(f file, content string) []string {
	if hooksettings.IsPlugin(content) {
		return []string{content}
	}
	if hooksettings.IsRefused(f.name, content) {
		return nil
	}
	return hooksettings.Entries(f.parse(content), r.Self)
}

func (f file) with(content string) *fact.File {
	record := fact.NewRecord(filepath.ToSlash(f.name), content, "", time.Time{})
	record.Language = walk.LanguageOfFile(strings.ToLower(f.name))
	return record
}

// parse returns nil for settings that a client could not read, and so would run no hook from.
func (f file) parse(content string) *document.Value {
	record := f.with(content)
	root, _ := document.Parse(record.Language, record.Snippet())
	return root
}

// compareGuards objects if a guarded server is left, under its name or another, without the guard that it had.
func (r *review) compareGuards(f file, d *draft) {
	before, after := manifest.Read(f.with(d.before)).Servers, manifest.Read(f.with(d.after)).Servers
	for _, old := range before {
		for _, s := range after {
			isSame := s.Name == old.Name && s.Project == old.Project || slices.Equal(s.Argv, old.Argv) && s.URL.Text == old.URL.Text
			wasSo := func(o fact.Server) bool {
				return o.Name == s.Name && o.Project == s.Project && guardOf(o) == guardOf(s)
			}
			if old.Guard != nil && isSame && guardOf(s) != guardOf(old) && !slices.ContainsFunc(before, wasSo) {
				r.object("takes a server in %s out of its guard", f.path)
			}
		}
	}
}

// guardOf gives what decides the pins that a server is held to.
func guardOf(s fact.Server) [3]string {
	if s.Guard == nil {
		return [3]string{}
	}
	return [3]string{s.Guard.Program.Text, s.Guard.Lock, s.Guard.Name}
}

// isSubagent reports whether a file may be a subagent, a skill or a command, which can declare servers and hooks for itself.
func (r *review) isSubagent(name string) bool {
	return matchesPath("**/{*.md,agents/*.toml}", name) && r.reader.Loads(name)
}

// judgeSubagent gates those as it would a config's. What is copied there is scanned as a bundle instead.
func (r *review) judgeSubagent(f file, d *draft) {
	declared := d.after
	if matchesPath("**/*.md", f.name) {
		matter, _ := text.FrontMatter(d.after)
		declared = matter.Of(d.after)
	}
	for _, c := range d.unclear {
		if c.isEdit && text.ContainsAny(declared+c.words, "mcpServers", "mcp_servers", "mcp-servers") {
			r.judgeUnclear(f, d.before, c)
		}
	}
	if text.ContainsAny(declared, "mcp", "hooks", `\`) { // YAML may spell a key with escapes
		r.gate(r.reader.Config(f.name, d.before, d.after))
	}
}
