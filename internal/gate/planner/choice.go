package planner

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// choose works out from the step's settings how its installer picks a release.
func (s *step) choose() *registry.Choice {
	c := &registry.Choice{
		Installer: s.Tool, Runtimes: s.runtimes(), Platform: s.platform(), Cutoffs: s.cutoffs(),
		PreferBinary: s.isOn("prefer-binary"), IgnoresPython: s.isOn("any-python"),
	}
	if s.Ecosystem == fact.NPM {
		c.Registries = s.scopeRegistries()
	}
	isGiven := map[string]bool{}
	for _, set := range s.settings() {
		isGiven[set.meaning] = isGiven[set.meaning] || !set.origin.isUsers()
		if !s.apply(set, c) || isListed("exclusive-settings", set.meaning) && !set.origin.isUsers() && s.mayNotHold(set) {
			s.notFollowed(set)
		}
	}
	if isGiven["proxy"] && isGiven["trust"] {
		s.unresolved(s.at, "packages may come from a proxy that is trusted to stand in for the registry")
	}
	return c
}

var dropsVariables = text.Lazy(`\b(sudo|doas|su|unset)\b|\benv +-`)

// mayNotHold reports whether the installer may run without a setting that the gate has seen.
func (s *step) mayNotHold(set setting) bool {
	switch set.origin {
	case earlierStep:
		return !s.isStraight()
	case projectFile: // a client starts a server from a folder of its own choosing
		return s.server != nil || s.inContainer
	case commandOption, listOption:
		return false
	}
	return s.inContainer || set.origin == userVariable && s.server != nil || s.isDisturbed && dropsVariables().MatchString(s.at.File.Text[:s.at.End])
}

// apply puts a setting into a choice, and reports whether it knows how.
func (s *step) apply(set setting, c *registry.Choice) bool {
	switch value := set.Value.Text; set.meaning {
	case "", "unknown":
		return set.origin.isUsers()
	case "source": // see nodeRegistries and pythonIndexes
		return set.origin != projectFile || s.Tool != "pip"
	case "proxy", "trust", "exempt":
		return true
	case "shell":
		return set.origin.isUsers() || shell.IsShell(shell.ProgramName(value)) && (!strings.ContainsAny(value, `/\`) || s.holdsTools(value))
	case "yarn":
		return set.origin.isUsers() || matches(".yarn/releases/yarn-*js", path.Clean(value))
	case "tag":
		leavesAnother := s.mayNotHold(set) && c.Tag != "" && c.Tag != value
		c.Tag, c.MayIgnoreTag = value, s.Tool != "npm" || s.mayNotHold(set)
		return value != "" && isLiteral(value) && !leavesAnother
	case "python":
		c.NamesTarget = c.NamesTarget || s.Tool != "uv" && set.Key == "python-version"
	case "pre":
		c.Prerelease = set.isOn()
	case "prerelease":
		c.Prerelease = value == "allow"
	case "resolution":
		c.Lowest, c.LowestBelow = value == "lowest" || value == "lowest-direct", value == "lowest"
		return c.Lowest || value == "highest"
	case "no-binary":
		c.NoBinary = append(c.NoBinary, packagesIn(set)...)
	case "only-binary":
		c.OnlyBinary = append(c.OnlyBinary, packagesIn(set)...)
	}
	return isLiteral(set.Value.Text) || set.meaning == "python"
}

func isLiteral(value string) bool { return !fact.HasHole(value) && !strings.Contains(value, "$") }

var plainKey = text.Lazy(`^[\w.-]{1,40}$`)

func (s *step) notFollowed(set setting) {
	what, at := "a setting", set.Value.At
	if plainKey().MatchString(set.Key) {
		what = fmt.Sprintf("the setting %q", set.Key)
	}
	if set.origin.isUsers() { // the line may hold a token
		at = s.at
	}
	s.unresolved(at, what+" may change what is installed, in a way that is not known")
}

// packagesIn reads the value of --no-binary or its kin, which in uv may be a switch for all packages.
func packagesIn(set setting) []string {
	switch {
	case !set.isOn():
		return []string{":none:"}
	case slices.Contains([]string{"true", "1", "yes", "on"}, strings.ToLower(set.Value.Text)):
		return []string{":all:"}
	}
	names := packages.Names(set.Value.Text)
	for i, name := range names {
		names[i] = normalPython(name)
	}
	return names
}
