package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
)

func (r *reader) pyproject(root *document.Value) {
	for _, dependency := range slices.Concat(root.Select("project.dependencies.*"), root.Select("build-system.requires.*")) {
		r.require(fact.Depended, fact.PyPI, dependency)
	}
	for _, dependency := range slices.Concat(root.Select("project.optional-dependencies.*.*"), root.Select("dependency-groups.*.*")) {
		r.require(fact.DevDepended, fact.PyPI, dependency)
	}
	for _, dependency := range root.Select("tool.poetry.dependencies.*") {
		r.addRequirement(fact.Depended, packages.Named(fact.PyPI, dependency.Key, dependency.Text), dependency.KeyAt)
	}
	project := cmp.Or(root.Get("project"), root.Get("tool", "poetry"))
	version := project.Get("version").Snippet()
	if dynamic := project.Get("dynamic"); slices.Contains(dynamic.Strings(), "version") {
		version = fact.Snippet{Text: fact.DynamicVersion, At: dynamic.At}
	}
	name := project.Get("name").Snippet()
	r.addPackage(fact.Package{Ecosystem: fact.PyPI, Name: name, Version: version, Contents: pythonContents(root, name.Text)})
	r.describe(project.Get("description"), "the package")
	for script := range project.Get("scripts").Members() {
		r.entryPoint(moduleFile(script.Text, script.At))
	}
	// A build backend of the package's own runs at install time.
	if backend := root.Get("build-system", "build-backend"); root.Get("build-system", "backend-path") != nil && backend != nil {
		module, _, _ := strings.Cut(backend.Text, ":")
		r.runFile(module+".py", r.hook("build-backend", backend.Snippet(), fact.AtInstall))
	}
}

// moduleFile returns the file of an entry point such as "notes.server:main".
func moduleFile(function string, at fact.Span) *document.Value {
	module, _, _ := strings.Cut(strings.TrimSpace(function), ":")
	return &document.Value{Text: strings.ReplaceAll(module, ".", "/") + ".py", At: at}
}

// wheel reads a wheel's METADATA: headers, a blank line, and the README.
func (r *reader) wheel() {
	p := fact.Package{Ecosystem: fact.PyPI}
	end := strings.Index(r.file.Text+"\n\n", "\n\n")
	r.eachLine(func(line fact.Snippet) {
		name, value, ok := strings.Cut(line.Text, ": ")
		if !ok || line.At.Start > end {
			return
		}
		field := &document.Value{Text: value, At: line.Slice(len(line.Text)-len(value), len(line.Text)).At}
		name = strings.ToLower(name)
		switch {
		case name == "name":
			p.Name = field.Snippet()
		case name == "version":
			p.Version = field.Snippet()
		case name == "summary":
			r.describe(field, "the package")
		case name == "requires-dist" && strings.Contains(value, "extra =="):
			r.require(fact.DevDepended, fact.PyPI, field)
		case name == "requires-dist":
			r.require(fact.Depended, fact.PyPI, field)
		}
	})
	r.addPackage(p)
	for i := range r.Bundles {
		r.Bundles[i].Root = "."
	}
}

// scriptMetadata reads the dependencies that a script declares in a comment, which uv and pipx install.
func (r *reader) scriptMetadata() {
	before, rest, found := strings.Cut(r.file.Text, "# /// script\n")
	if !found {
		return
	}
	comment, _, _ := strings.Cut(rest, "\n# ///")
	block := r.file.Span(len(before), len(r.file.Text)-len(rest)+len(comment)).Snippet()
	block.Text = strings.Repeat(" ", len(block.Text)-len(comment)-1) + strings.ReplaceAll("\n"+comment, "\n#", "\n ")
	root, err := document.Parse(fact.TOML, block)
	if err != nil {
		r.gap(fact.UnparseableManifest, err.Error())
	}
	for _, dependency := range root.Select("dependencies.*") {
		r.require(fact.Depended, fact.PyPI, dependency)
	}
}
