package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// A selection says which of a project's optional dependencies are installed.
type selection struct {
	extras                           []string
	allExtras, allGroups, onlyGroups bool
}

func (s *step) selection() selection {
	return selection{extras: packages.Names(strings.Join(textsOf(s.Values("extra")), ",")), allExtras: s.Has("all-extras") || s.Verb == "lock" || s.Tool == "pdm"}
}

// syncPython reads an install of the project in the working folder, with all of its groups.
func (s *step) syncPython() {
	s.folder = cmp.Or(s.nearest(s.folder, append(listedFor("lockfiles", s.Tool), "pyproject.toml")...), s.folder)
	chosen := s.selection()
	chosen.allGroups = true
	s.pythonProject(s.folder, chosen)
}

// pythonProject adds a project's lockfile, and what it depends on beyond that.
func (s *step) pythonProject(folder string, chosen selection) {
	root := cmp.Or(s.uvWorkspace(folder), folder)
	workspace := s.document(s.uvWorkspace(folder), "pyproject.toml")
	s.relyOn(s.resolve(folder, "pyproject.toml"))
	// Only an install of the project's own environment goes by its lockfile.
	var held lockfile.Lockfile
	if chosen.allGroups && s.Action != packages.Update && !s.refreshesAll() {
		held = s.lockfileIn(root)
	}
	if chosen.allGroups {
		s.held = held
	}
	manifest := s.document(folder, "pyproject.toml")
	project, poetry := manifest.Get("project"), manifest.Get("tool", "poetry")
	listed := manifest.Get("tool", "setuptools", "dynamic", "dependencies", "file").Strings()
	isDynamic := slices.Contains(project.Get("dynamic").Strings(), "dependencies") && listed == nil && poetry == nil
	switch isSync := chosen.allGroups || chosen.onlyGroups; {
	case held.File != nil:
	case manifest == nil && !s.exists(s.resolve(folder, "setup.py")):
		s.need(s.resolve(folder, "pyproject.toml"), "the project's pyproject.toml", maxFileBytes)
	case isDynamic || project == nil && poetry == nil && (!isSync || manifest == nil):
		s.unresolved(s.at, "the project's dependencies are only known when it is built")
	}
	for _, file := range listed {
		s.requirementsFile(folder, file)
	}
	for _, dependency := range chosen.of(manifest) {
		if sp := parseSpec(fact.PyPI, dependency.Text); samePython(sp.Name, project.Get("name").String()) && sp.Name != "" {
			s.localProject(fact.PyPI, folder, sp.Extras) // one extra that names others
		} else {
			s.declared(manifest, dependency.Snippet(), held, workspace)
		}
	}
	s.poetryDependencies(poetry, chosen, held)
	if chosen.allGroups && s.Tool == "uv" && !held.IsRead() {
		for _, pattern := range workspace.Get("tool", "uv", "workspace", "members").Strings() {
			for _, member := range s.glob(root, pattern, "pyproject.toml") {
				s.localProject(fact.PyPI, member, nil)
			}
		}
	}
}

// of lists the chosen dependencies of a pyproject.toml, in the standard's form.
func (chosen selection) of(manifest *document.Value) []*document.Value {
	var all []*document.Value
	if !chosen.onlyGroups {
		all = manifest.Select("project.dependencies.*")
		for _, tool := range manifest.Select("build-system.requires.*") {
			if !isListed("backends", normalPython(parseSpec(fact.PyPI, tool.Text).Name)) {
				all = append(all, tool)
			}
		}
	}
	for extra := range manifest.Get("project", "optional-dependencies").Members() {
		if chosen.allExtras || slices.ContainsFunc(chosen.extras, func(name string) bool { return samePython(name, extra.Key) }) {
			all = append(all, extra.Children...)
		}
	}
	// Groups may include each other, so to choose one is to choose them all.
	if chosen.allGroups || chosen.onlyGroups {
		all = slices.Concat(all, manifest.Select("dependency-groups.*.*"), manifest.Select("tool.uv.dev-dependencies.*"), manifest.Select("tool.pdm.dev-dependencies.*.*"))
	}
	return slices.DeleteFunc(all, func(v *document.Value) bool { return !v.Is(document.Scalar) })
}

// declared adds a dependency that no lockfile holds, from where uv's sources say that it comes.
func (s *step) declared(manifest *document.Value, dependency fact.Snippet, held lockfile.Lockfile, inherited ...*document.Value) {
	dependency.Text = strings.Replace(strings.TrimPrefix(dependency.Text, "-e "), "file:///${PROJECT_ROOT}", ".", 1) // as PDM writes a folder
	sp := parseSpec(fact.PyPI, dependency.Text)
	name := packages.Split(fact.PyPI, dependency.Text).Name // also of NAME @ URL
	if held.Holds(name, sp.Requirement) {
		return
	}
	for _, file := range append([]*document.Value{manifest}, inherited...) {
		for source := range file.Get("tool", "uv", "sources").Members() {
			if s.Tool == "uv" && samePython(source.Key, name) {
				s.fromSources(sp, dependency.At, source, file.Get("tool", "uv", "index"))
				return
			}
		}
	}
	s.addSpec(fact.PyPI, sp, dependency.At, fact.Installed)
}

// fromSources adds a dependency from each source that a table, or a list of them, gives it.
// uv, Poetry and Pipenv spell these alike.
func (s *step) fromSources(wanted spec, at fact.Span, sources, indexes *document.Value) {
	all := []*document.Value{sources}
	if sources.Is(document.List) {
		all = sources.Children
	}
	for _, source := range all {
		sp := wanted
		if version := source.Get("version"); version != nil {
			sp = parseSpec(fact.PyPI, wanted.Name+"@"+version.Text)
			sp.Extras = source.Get("extras").Strings()
		}
		switch index := source.First("index", "source"); {
		case source.Get("workspace") != nil:
			continue
		case source.Get("git") != nil:
			sp.Spec = packages.Spec{Requirement: packages.Remote(strings.TrimSuffix(source.Get("git").Text+"#"+source.First("rev", "tag", "branch", "ref").String(), "#"))}
		case source.First("url", "file") != nil:
			sp.Spec = packages.Spec{Requirement: packages.Remote(source.First("url", "file").Text)}
		case source.Get("path") != nil:
			sp = spec{Spec: packages.Local(source.Get("path").Text)}
		case index != nil:
			sp.install.Indexes = s.namedIndex(indexes, index.Snippet())
		}
		s.addSpec(fact.PyPI, sp, at, fact.Installed)
	}
}

func (s *step) namedIndex(indexes *document.Value, name fact.Snippet) []fact.Snippet {
	for index := range indexes.Items() {
		if strings.EqualFold(index.Get("name").String(), name.Text) {
			return s.indexes(s.unlessPyPI(index.Get("url").Snippet()))
		}
	}
	if !strings.EqualFold(name.Text, "pypi") {
		s.unresolved(name.At, "a package comes from an index that the project does not define")
	}
	return nil
}

// tabled reads NAME = "VERSION" or NAME = {version = "VERSION"}, as Poetry and Pipenv write a dependency.
func tabled(dependency *document.Value) spec {
	return parseSpec(fact.PyPI, dependency.Key+"@"+cmp.Or(dependency.Get("version"), dependency).String())
}

// poetryDependencies reads Poetry's own tables.
func (s *step) poetryDependencies(poetry *document.Value, chosen selection, held lockfile.Lockfile) {
	all := poetry.Select("dependencies.*")
	if chosen.allGroups {
		all = slices.Concat(all, poetry.Select("dev-dependencies.*"), poetry.Select("group.*.dependencies.*"))
	}
	for _, dependency := range all {
		sp := tabled(dependency)
		if dependency.Key != "python" && !held.Holds(dependency.Key, sp.Requirement) {
			if pre := dependency.Get("allow-prereleases"); pre.String() == "true" {
				s.unresolved(pre.At, "a dependency may be taken from among its pre-releases")
			}
			s.fromSources(sp, dependency.KeyAt, dependency, poetry.Get("source"))
		}
	}
}
