package planner

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// named adds a package that the command itself is about. Under a server's command, that is the server.
func (s *step) named(sp spec, at fact.Span, use fact.RequirementUse) {
	if sp.Path == "" {
		sp.install = s.served(sp.install)
	}
	if others := s.Values("package"); use == fact.Launched && len(others) > 0 && len(s.Operands) > 0 {
		// A package that is called as the program is taken for its source.
		program := s.Operands[0].Text
		isSource := func(w packages.Word) bool { return path.Base(parseSpec(s.Ecosystem, w.Text).Name) == program }
		if !slices.ContainsFunc(others, isSource) {
			sp.install.Starts = program
		}
	}
	s.addSpec(s.Ecosystem, sp, at, use)
}

// request adds the package that a word names.
func (s *step) request(ecosystem fact.Ecosystem, word fact.Snippet) {
	s.addSpec(ecosystem, parseSpec(ecosystem, word.Text), word.At, fact.Installed)
}

// addSpec adds a package or, for a local project, what that depends on.
func (s *step) addSpec(ecosystem fact.Ecosystem, sp spec, at fact.Span, use fact.RequirementUse) {
	switch {
	case sp.Flaw != "":
		s.unresolved(at, sp.Flaw)
	case sp.Path != "":
		s.localProject(ecosystem, s.resolve(s.folder, sp.Path), sp.Extras)
	case sp.Name != "":
		sp.At, sp.Use = at, use
		sp.install.Requirement, sp.install.Extras = sp.Requirement, sp.Extras
		s.add(sp.install)
	}
}

// localProject reads a project that is installed from a folder. Projects may depend on each other.
func (s *step) localProject(ecosystem fact.Ecosystem, folder string, extras []string) {
	key := projectKey(ecosystem, folder, extras)
	if s.visited[key] {
		return
	}
	s.visited[key] = true
	defer func(outer string) { s.folder = outer }(s.folder)
	s.folder = folder
	if ecosystem == fact.NPM {
		s.nodeProject(folder, true) // its lockfile counts only for an install of its own
		s.runInstallScripts(folder)
	} else {
		s.pythonProject(folder, selection{extras: extras})
	}
}

func projectKey(ecosystem fact.Ecosystem, folder string, extras []string) string {
	return fmt.Sprint(ecosystem, folder, extras)
}

// A spec is a package as one word names it, and what else is known of its install.
type spec struct {
	packages.Spec
	install Install
}

// parseSpec disregards a marker, which may hold on some machine.
func parseSpec(ecosystem fact.Ecosystem, word string) spec {
	sp := packages.Read(ecosystem, word)
	switch {
	case fact.HasHole(word) || strings.Contains(word, "${"):
		sp = packages.Spec{Flaw: unknownPackage}
	case sp.Flaw != "":
		sp = packages.Spec{Flaw: sp.Flaw}
	case sp.Ecosystem == fact.PyPI:
		sp.Requirement = packages.Named(fact.PyPI, sp.Name, packages.PEP440(sp.Version))
	}
	return spec{Spec: sp}
}
