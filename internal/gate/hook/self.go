package hook

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// checkOwnCommand objects to a command that weakens vetgate, and notes the files that vetgate is told to write.
func (s *script) checkOwnCommand(program string, args []string) {
	name := shell.ProgramName(program)
	switch {
	case listOf("inert").has(name):
	case s.isVetgate(program):
		if len(args) > 0 && fact.HasHole(args[0]) {
			s.object("runs vetgate with a command that cannot be told from the text")
		}
		s.checkArgs(args)
	case fact.HasHole(name):
		s.checkArgs(args)
	case turnsHooksOff(name, args):
		s.object("has %s turn hooks off", name)
	default:
		s.checkWrapper(args)
	}
}

func (s *script) isVetgate(program string) bool {
	return hooksettings.IsVetgate(program, s.Self) ||
		strings.Contains(program, "/") && placeOf(s.locate(s.folder, program)).isSameFile(placeOf(s.Self))
}

func turnsHooksOff(program string, args []string) bool {
	return slices.ContainsFunc(listOf("off-by").rows, func(row []string) bool {
		return row[0] == program && !slices.ContainsFunc(row[1:], func(word string) bool { return !fileop.IsGiven(word, args) })
	})
}

// checkWrapper looks for vetgate among another program's arguments: it may be about to run it, or to remove it.
func (s *script) checkWrapper(args []string) {
	for i, word := range args {
		if name, _, _ := strings.Cut(word, "@"); !hooksettings.IsVetgate(name, s.Self) {
			continue
		}
		if before := fileop.Operands(args[:i]); len(before) > 0 && listOf("removals").has(before[0]) {
			s.object("uninstalls vetgate")
		} else if s.weakening(args[i+1:]) != "" {
			s.checkArgs(args[i+1:])
		}
	}
}

func (s *script) checkArgs(args []string) {
	if what := s.weakening(args); what != "" {
		s.object("runs vetgate %s", what)
	}
	for i, arg := range args {
		option, output, isJoined := strings.Cut(arg, "=")
		if !isJoined && i+1 < len(args) {
			output = args[i+1]
		}
		if slices.Contains([]string{"-o", "--output", "--save"}, option) {
			s.touch(change{}, output)
		}
	}
}

// weakening names the command of vetgate's that args make up, if it approves something or removes a defence.
func (s *script) weakening(args []string) string {
	const mostWords = 16
	args = args[:min(len(args), mostWords)]
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if len(args) > 2 && args[0] == "--policy" {
		args = args[2:]
	}
	if len(args) == 0 {
		return ""
	}
	switch command, flags := args[0], args[1:]; {
	case len(args) <= 3 && slices.Contains([]string{"--help", "-h"}, args[len(args)-1]):
	case command == "allow":
		return "allow, which approves a package"
	case command == "waive":
		return "waive, which accepts a target's findings"
	case command == "pin":
		return "pin, which approves what servers now say"
	case command == "uninstall":
		return command
	case (command == "hook" || command == "guard") && slices.Contains(flags, "uninstall"):
		return command + " uninstall"
	case command == "hook" && slices.Contains(flags, "install") && slices.ContainsFunc(append(s.installed(), flags...), namesOwnFile):
		return "hook install with another policy or log"
	}
	return ""
}

func namesOwnFile(flags string) bool { return text.ContainsAny(flags, "--policy", "--audit-log") }

// installed describes the hooks that are in place, whose flags a new install would drop.
func (s *script) installed() (entries []string) {
	for _, f := range s.usualFiles() {
		if content, err := readFile(f.path); err == nil && f.holdsHooks() {
			entries = append(entries, s.entries(f, content)...)
		}
	}
	return entries
}
