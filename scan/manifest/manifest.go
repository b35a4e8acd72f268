// Package manifest reads the files that say what a package is and what a client
// or an installer will run: package manifests, client configs, settings, hooks,
// and the front matter of skills.
package manifest

import (
	_ "embed"
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed formats.txt
var formatsText string

var formats = sync.OnceValue(func() table.Table { return table.Parse(formatsText) })

var fileRows = sync.OnceValue(func() [][]string {
	return append(formats().Rows("files"),
		append([]string{"plugin"}, clients.All().Words("manifests")...), append([]string{"client"}, clients.All().Words("configs")...))
})

var shapes = sync.OnceValue(func() []string { return formats().Words("shapes") })

// formatOf returns the reader that a file's path calls for, or "".
func formatOf(f *fact.File) string {
	lower := strings.ToLower(f.Path)
	if strings.HasSuffix(lower, ".md") {
		return ""
	}
	for _, row := range fileRows() {
		for _, glob := range row[1:] {
			// The ending is a cheap test before the real one.
			ending := glob[strings.LastIndexAny(glob, "*}")+1:]
			if strings.HasSuffix("/"+lower, ending) && doublestar.MatchUnvalidated(glob, lower) {
				return row[0]
			}
		}
	}
	return ""
}

// IsManifest reports whether a file's path marks it as one that decides what
// is installed or run.
func IsManifest(f *fact.File) bool { return IsSkill(f) || formatOf(f) != "" }

// IsClientConfig reports whether a path marks a file as one that an agent's client loads.
func IsClientConfig(path string) bool { return formatOf(&fact.File{Path: path}) == "client" }

// IsSkill reports whether a file is the entry file of a skill.
func IsSkill(f *fact.File) bool {
	return f.Name() == "skill.md" || f.Name() == "skills.md" && f.Dir() == "."
}

// A Result is what a manifest declares.
type Result struct {
	fact.Facts
	Bundles []fact.Bundle
	// Entries are the Servers, each with the values that it was read from.
	Entries []Entry
	// Understood is set when every value that could be a command is among the
	// facts, so that whatever else looks like one is inert.
	Understood bool
	// AsExample is set when only the file's path says that no client loads it.
	AsExample bool
}

type reader struct {
	Result
	file *fact.File
	// context is that of the commands that the file declares.
	context fact.Context
	// shell is the language of the file's inline commands, where it is not POSIX shell.
	shell fact.Language
	// strict is set when a client is known to load the file, so that a part of
	// it in no known shape is a gap, and not a sign that it is something else.
	strict bool
	// taken holds the values that have been read as commands, or as text for a model.
	taken map[*document.Value]bool
	// patterns counts the wildcards that have been matched against a package's scripts.
	patterns int
}

// maxBytes is far above any real manifest, and keeps the parsers' memory in bounds.
const maxBytes = 8 << 20

// Read reads a file if it is a manifest, by its path or by its shape.
func Read(f *fact.File) *Result {
	r := &reader{file: f, context: fact.Context{Trigger: fact.AtStart, Entry: f}}
	format := formatOf(f)
	if f.IsDependency() && format != "pth" {
		return &r.Result // its install scripts have run or will not
	}
	switch {
	case format == "" && f.Language == fact.Markdown && isCommandFile(f):
		r.frontMatter()
	case IsSkill(f): // one that could not be read still owns the files around it
		r.skill(nil)
	case format == "" && f.Kind == fact.Text && f.Language == fact.PlainText && path.Base(f.Dir()) == "bin" && path.Ext(f.Name()) == "":
		// It is on a plugin's PATH, where a file with no "#!" is run as shell.
		r.run(f.Snippet(), fact.Context{Trigger: fact.InScript, Entry: f})
	case f.Name() == ".npmrc":
		r.npmrc()
	case format == "" && f.Language == fact.Python:
		r.scriptMetadata()
	case format == "":
		r.byShape()
	case f.Kind == fact.Unread:
	case f.Kind != fact.Text && format != "pth" || len(f.Text) > maxBytes:
		r.gap(fact.UnreadableManifest, "it is not text, or is larger than any manifest")
	default:
		r.byFormat(format)
	}
	return &r.Result
}

func (r *reader) byFormat(format string) {
	if r.plainFile(format) {
		return
	}
	root, err := r.parse()
	if err != nil {
		// These names are common enough to belong to something else.
		if format != "bundle" && format != "registry" && format != "notebook" || text.ContainsAny(r.file.Text, "mcp", "manifest_version") {
			r.gap(fact.UnparseableManifest, err.Error())
		}
		return
	}
	r.Understood = true
	for _, member := range root.Duplicates() {
		r.Oddities = append(r.Oddities, fact.Oddity{Kind: fact.DuplicateKey, At: member.KeyAt, Detail: member.Key})
	}
	read := map[string]func(*document.Value){
		"npm": r.npmPackage, "pyproject": r.pyproject, "registry": r.registryEntry, "bundle": r.mcpBundle,
		"plugin": r.plugin, "marketplace": r.marketplace, "codex-skill": r.codexSkill, "workflow": r.workflow,
		"notebook": r.notebook, "prompt": r.prompt, "monitors": r.monitors, "tasks": r.tasks, "client": r.clientFile,
		"cargo": r.cargo,
	}
	read[format](root)
	if r.Understood && format != "workflow" {
		r.undeclared(root, format != "npm" && format != "pyproject" && format != "tasks" && len(r.Bundles) > 0)
	}
}

func (r *reader) parse() (*document.Value, error) {
	whole := r.file.Snippet()
	if len(whole.Text) > maxBytes {
		return nil, errors.New("it is larger than any manifest")
	}
	if name := r.file.Name(); name == "openclaw.json" || strings.HasSuffix(name, ".json5") {
		return document.ParseJSON5(whole)
	}
	return document.Parse(r.file.Language, whole)
}

// byShape reads a config that has been given some other name.
func (r *reader) byShape() {
	f := r.file
	isData := f.Language == fact.JSON || f.Language == fact.YAML || f.Language == fact.TOML
	if !isData || !text.ContainsAny(f.Text, shapes()...) {
		return
	}
	if isExample(f) {
		r.context.Trigger = fact.Documented
	}
	root, err := r.parse()
	switch {
	case err == nil && r.clientConfig(root):
		r.Understood, r.AsExample = true, r.context.Trigger == fact.Documented
		r.addBundle(fact.ConfigBundle, f.Path, "", "")
		r.undeclared(root, false)
	case err != nil && r.context.Trigger == fact.AtStart && declaresServers().MatchString(f.Text):
		r.gap(fact.UnparseableManifest, err.Error())
	}
}

var declaresServers = text.Lazy(`(?m)"mcpServers"|^mcpServers:|^\[mcp_servers\b`)

func isExample(f *fact.File) bool {
	return text.ContainsAny(strings.ToLower(f.Path), "example", "sample", "demo", "template", "fixture") || f.InFolder("docs", "references", "assets", "test", "tests")
}

// ReadExample reads a config that a document shows.
func ReadExample(code fact.Code) *fact.Facts {
	r := &reader{file: code.At.File, context: code.Context}
	if len(code.Text) <= maxBytes && text.ContainsAny(code.Text, shapes()...) {
		if root, err := document.Parse(code.Language, code.Snippet); err == nil {
			r.clientConfig(root)
		}
	}
	return &fact.Facts{Code: r.Code} // its servers and settings are not the target's
}

func (r *reader) gap(kind fact.GapKind, reason string) {
	r.Gaps = append(r.Gaps, fact.Gap{Kind: kind, At: r.file.Whole(), Reason: reason})
}

var mostDeclared = fact.NewLimit(50_000, "it declares over 50,000 commands, packages and settings")

// hasRoom reports whether the file may declare more.
func (r *reader) hasRoom() bool {
	return !r.Exceeds(mostDeclared, len(r.Code)+len(r.Requirements)+len(r.Settings)+1, r.file.Whole())
}

// misshapen notes a value that a client would act on, and that is in no known shape.
func (r *reader) misshapen(v *document.Value, what string) {
	if r.strict {
		at := v.At
		if v.Key != "" {
			at = v.KeyAt
		}
		r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.UnparseableManifest, At: at, Reason: what + " is in no shape that is known"})
	}
}

func (r *reader) addBundle(kind fact.BundleKind, root, name, version string) {
	r.Bundles = append(r.Bundles, fact.Bundle{Kind: kind, Root: root, Name: name, Version: version})
}

// describe hands a description to the prose reader.
func (r *reader) describe(description *document.Value, subject string) {
	if description.String() != "" {
		r.Passages = append(r.Passages, fact.Passage{Snippet: r.take(description), Audience: fact.ForToolCatalog, Subject: subject})
	}
}
