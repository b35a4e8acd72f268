package planner

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/fact"
)

// named adds a package that the command itself is about. Under a server's command, that is the server.
func (s *step) named(sp spec, at fact.Span, use fact.RequirementUse) {
	if sp.local == "" {
		sp.Install = s.served(sp.Install)
	}
	s.addSpec(s.Ecosystem, sp, at, use)
}

// request adds the package that a word names.
func (s *step) request(ecosystem fact.Ecosystem, word fact.Snippet, use fact.RequirementUse) {
	s.addSpec(ecosystem, parseSpec(ecosystem, word.Text), word.At, use)
}

// addSpec adds a package or, for a local project, what that depends on.
func (s *step) addSpec(ecosystem fact.Ecosystem, sp spec, at fact.Span, use fact.RequirementUse) {
	switch {
	case sp.flaw != "":
		s.unresolved(at, sp.flaw)
	case sp.local != "":
		s.localProject(ecosystem, s.resolve(s.folder, sp.local), sp.Extras)
	case sp.Name != "":
		sp.At, sp.Use = at, use
		s.add(sp.Install)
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
	} else {
		s.pythonProject(folder, selection{extras: extras})
	}
}

func projectKey(ecosystem fact.Ecosystem, folder string, extras []string) string {
	return fmt.Sprint(ecosystem, folder, extras)
}
