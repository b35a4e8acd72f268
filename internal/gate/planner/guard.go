package planner

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
)

// startsServer recognises "vetgate guard" and "vetgate probe", which run what they are given.
func startsServer(c *shell.Call) bool {
	return strings.HasPrefix(c.Name, "vetgate") && len(c.Args) > 1 && (c.Args[0] == "guard" || c.Args[0] == "probe")
}

// guarded follows the server that vetgate is given, so that wrapping hides no install.
func (s *step) guarded() {
	argv, variables := guardOperands(s.call.Args[1:])
	if len(argv) == 0 {
		return
	}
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

// guardOperands returns what follows the flags, and the values of --env among them.
func guardOperands(args []string) (operands, variables []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		flag, value, hasValue := strings.Cut(args[0], "=")
		if !strings.HasPrefix(flag, "--") && len(flag) > 2 {
			flag, value, hasValue = flag[:2], args[0][2:], true
		}
		args = args[1:]
		switch {
		case flag == "--":
			return args, variables
		case !hasValue && len(args) > 0 && !slices.Contains([]string{"-v", "--verbose"}, flag):
			value, args = args[0], args[1:]
		}
		if flag == "-e" || flag == "--env" {
			variables = append(variables, value)
		}
	}
	return args, variables
}
