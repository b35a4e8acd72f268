package planner

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

const unfetchedBundle = "it adds a skill, a plugin or a server that the gate does not fetch; vet that with vetgate scan"

// commandOf sorts a command's arguments. Any program that is told "mcp add" is taken for an agent's client.
func commandOf(c *shell.Call) *packages.Command {
	line := packages.ParseCommand(c.Name, c.Args)
	if line == nil && len(c.Args) > 2 && c.Args[0] == "mcp" && strings.HasPrefix(c.Args[1], "add") && !takesText(c) {
		return packages.ParseCommand("claude", c.Args)
	}
	return line
}

// takesText reports whether a program's arguments may be anything, and mean nothing.
func takesText(c *shell.Call) bool {
	return c.Name == "git" || isListed("plain", c.Name) || isListed("bystanders", c.Name) || isListed("editors", c.Name)
}

// clientOptions notes a server or a plugin that a client is handed on its command line.
func (s *step) clientOptions() {
	for _, opening := range lists().Words("client-options") {
		if slices.ContainsFunc(s.call.Args, func(arg string) bool { return strings.HasPrefix(arg, opening) }) && !takesText(s.call) {
			s.unresolved(s.at, unfetchedBundle)
		}
	}
}

// skillPlace matches a path in a folder from which a client loads skills.
var skillPlace = text.Lazy(`(?i)(^|[/\\])\.[\w-]+[/\\]([\w-]+[/\\])?skills([/\\]|$)`)

func (s *step) clonesSkill() bool {
	into := s.call.Folder
	if len(s.Operands) > 1 {
		into += "/" + s.Operands[1].Text
	}
	return skillPlace().MatchString(into)
}

// noteOddWrite notes a skill that is downloaded into place, and a pasted prompt whose ">" swallows the installer.
func (p *planner) noteOddWrite(e *fact.Effect) {
	switch {
	case e.Input(fact.Download) != nil && skillPlace().MatchString(e.Object):
		p.unresolved(e.At, unfetchedBundle)
	case packages.IsInstaller(e.Object) && strings.HasPrefix(e.At.Text(), ">"):
		p.unresolved(e.At, "an installer's name follows \">\", and so is a file to write; leave out any prompt")
	}
}
