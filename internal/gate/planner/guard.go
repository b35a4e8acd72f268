package planner

import (
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
)

// startsServer recognises "vetgate guard" and "vetgate probe", which run what they are given.
func startsServer(c *shell.Call) bool {
	return strings.HasPrefix(c.Name, "vetgate") && len(c.Args) > 1 && (c.Args[0] == "guard" || c.Args[0] == "probe")
}

// guarded follows the server that vetgate is given, so that wrapping hides no install.
func (s *step) guarded() {
	guard, ok := manifest.ParseGuardCall(s.call.Args)
	if !ok {
		return
	}
	argv, variables := s.call.Args[guard.Inner:], guard.Values("--env", "-e")
	s.runner = ""
	if program := s.call.Program; s.server != nil && strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program) && program[0] != '/' {
		// A project's own file can take any name.
		s.add(s.served(Install{Requirement: fact.Requirement{Use: fact.Launched, At: s.at}, Program: program}))
	}
	switch {
	case !isWebAddress(argv[0]):
		line := fact.Snippet{Text: shell.Quote(argv), At: s.at}
		s.run(shell.Script{Snippet: line, Language: fact.Shell, Folder: s.call.Folder, Env: assignments(variables)})
	case s.server != nil:
		s.server.found = true
		s.serveRemote(s.server.name, fact.Snippet{Text: argv[0], At: s.at})
	}
}
