package planner

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

// changes holds what earlier steps may have done to the files and the programs that an installer goes by.
type changes struct {
	// removed holds paths and patterns, each set if its removal is certain.
	removed map[string]bool
	// removedUnknown is set once a file of unknown name has been removed.
	removedUnknown bool
	// replaced holds the files of settings that have been written over.
	replaced map[string]bool
	// handed holds the names, paths and patterns that were given to a program which may write to them.
	handed map[string]bool
	// functions holds the names of the shell functions that each file defines.
	functions map[*fact.File]table.Set
	// anything is set once a program has run that may write to any file.
	anything bool
	// isDisturbed is set once the programs and the settings that a step finds may not be the user's.
	isDisturbed, inContainer bool
}

// mostChanges keeps the search of them short. Past it, anything may have changed.
const mostChanges = 500

func runsKnownModule(c *shell.Call) bool {
	return c.Name == "python" && len(c.Args) > 1 && c.Args[0] == "-m" && isListed("python-modules", c.Args[1])
}

// noteProgram notes whether a command may change which programs run. line is set if it fetches things.
func (s *step) noteProgram(line *packages.Command) {
	c := s.call
	isPlain := isPackageManager(line) && line.Action != packages.Run && line.Action != packages.Script || runsKnownModule(c) || isListed("plain", c.Name)
	s.isDisturbed = s.isDisturbed || !isPlain || !slices.Contains([]string{c.Name, "pip3", "python3"}, c.Program)
	s.inContainer = s.inContainer || line != nil && line.Ecosystem == fact.Image && (line.Action == packages.Launch || line.Action == packages.Enter)
}

// noteChanges notes which files a command may change. A program that is not listed may change any.
func (s *step) noteChanges(line *packages.Command, op fileop.Command) {
	c, isInstaller, operands := s.call, isPackageManager(line), fileop.Operands(s.call.Args)
	switch {
	case isInstaller && (line.Action == packages.Remove && !isListed("keep-versions", line.Verb) || line.Tool == "poetry" && line.Verb == "lock"):
		s.anything = true
	case isListed("removers", c.Name):
		s.remove(operands, !slices.Contains(c.Args, "-i"))
	case isListed("movers", c.Name) && len(operands) == 2 && len(c.Args) == 2:
		s.remove(operands[:1], true)
		s.name(operands[1:])
	case c.Name == "sed" && op.Role != fileop.Edit:
	case isListed("editors", c.Name):
		s.name(operands)
	case runsKnownModule(c) || isListed("plain", c.Name) || isListed("bystanders", c.Name):
	case len(c.Args) == 1 && isListed("questions", c.Args[0]):
	case c.Name == "git" && len(operands) > 0 && (isListed("git-bystanders", operands[0]) || len(c.Args) == 3 && slices.Contains([]string{"-b", "-c"}, c.Args[1])):
	case isInstaller && line.Action == "" && isIdle(line):
	case line != nil && c.Name != "git" && (line.Action != "" || !isInstaller) && (line.Action != packages.Launch || !isInstaller || s.launchesBystander(line)):
	case s.isFollowed():
	default:
		s.isUnsettled = s.isUnsettled || !isListed("conveyors", c.Name) && op.Role != fileop.Copy && op.Role != fileop.Move && !packages.IsClient(c.Name)
		s.anything = s.anything || s.image == nil || len(s.image.copies) > 0
		for _, arg := range append(slices.Clip(c.Args), c.Stdin) {
			s.note(s.handed, settingsFile().FindAllString(arg, -1)...)
		}
	}
}

var (
	functionName = text.Lazy(`\bfunction +([\w:-]+)|([\w:-]+) *\(\)\s*[{(]`)
	settingsFile = text.Lazy(`\.?npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|\.?bunfig\.toml|pip\.(conf|ini)|uv\.toml|pyproject\.toml|package\.json`)
)

func (s *step) launchesBystander(line *packages.Command) bool {
	if len(line.Operands) == 0 {
		return true
	}
	name := shell.ProgramName(line.Operands[0].Text)
	return isListed("bystanders", name) || clientOf(name) != ""
}

// isFollowed reports whether the commands that a command sets off are seen in their turn.
func (s *step) isFollowed() bool {
	c := s.call
	if s.functions[s.at.File] == nil {
		s.functions[s.at.File] = table.Set{}
		for _, m := range functionName().FindAllStringSubmatch(s.at.File.Text, -1) {
			s.functions[s.at.File][m[1]+m[2]] = true
		}
	}
	return s.isWrapper() || isListed("launchers", c.Name) || startsServer(c) || s.functions[s.at.File][c.Program] || shell.IsShell(c.Name) || s.isShellScript() || s.image != nil && c.Name != strings.ToLower(c.Name)
}

func (s *step) isWrapper() bool { return len(shell.Unwrapped([]string{s.call.Name})) == 0 }

func (s *step) isShellScript() bool {
	if !strings.Contains(s.call.Program, "/") || path.Ext(s.call.Name) != "" {
		return path.Ext(s.call.Name) == ".sh"
	}
	f, err := s.read(s.resolve(s.folder, s.call.Program), maxFileBytes)
	return err == nil && scriptLanguage(f) != fact.PlainText
}

func (s *step) note(set map[string]bool, keys ...string) {
	for _, key := range keys {
		if len(set) >= mostChanges {
			s.anything = true
			return
		}
		set[key] = true
	}
}

// name notes files that may be written. A folder that is copied into may get a file of the source's name.
func (s *step) name(operands []string) {
	for i, operand := range operands {
		s.note(s.handed, path.Base(operand))
		if isWhole := strings.HasSuffix(operand, "/.") || strings.HasSuffix(operand, "/") && i == 0; isWhole || fact.HasHole(path.Base(operand)) {
			s.anything = true
		} else if file := s.resolve(s.folder, operand); file != "" && !strings.HasPrefix(s.folder+"/", strings.TrimSuffix(file, "/")+"/") {
			s.note(s.handed, file)
		}
	}
}

var branching = text.Lazy(`\|\||[({!&]|\b(if|case|for|while|until|exit|return)\b`)

// isStraight reports whether the input is a plain list of commands, in which a step runs only after
// those before it. Every branch is followed, so in any other an earlier step may not have run.
func (s *step) isStraight() bool {
	chain := strings.TrimSpace(s.Input.Text)
	if len(chain) > 4<<10 || s.at.File != s.Input {
		return false
	}
	if !strings.ContainsAny(chain, ";\n") {
		chain = strings.ReplaceAll(chain, "&&", ";")
	}
	return !branching().MatchString(chain)
}

// remove notes files that are removed.
func (s *step) remove(operands []string, isCertain bool) {
	isCertain = isCertain && s.isStraight()
	for _, operand := range operands {
		file := s.resolve(s.folder, operand)
		if file == "" || len(s.removed) >= mostChanges {
			s.removedUnknown = true
		} else {
			s.removed[file] = s.removed[file] || isCertain && !strings.ContainsAny(operand, "*?[")
		}
	}
}

// covers reports whether a path or a pattern stands for a file, or for a folder above it.
func covers(pattern, file string) bool {
	for place := range upFrom(file) {
		if ok, _ := path.Match(pattern, place); ok || pattern == place {
			return true
		}
	}
	return false
}

// mayBeRemoved reports whether an earlier step may have removed a file.
func (p *planner) mayBeRemoved(file string) bool {
	for pattern := range p.removed {
		if covers(pattern, file) {
			return true
		}
	}
	return false
}

func (p *planner) mayBeRewritten(file string) bool {
	for pattern := range p.handed {
		// A shell's "*" passes over the names that start with a dot.
		ok, _ := path.Match(pattern, path.Base(file))
		if ok && (pattern[0] == '.' || path.Base(file)[0] != '.') || covers(pattern, file) {
			return true
		}
	}
	return false
}

// relyOn notes that the install goes by a manifest, a list or a lockfile, as that is now.
func (s *step) relyOn(file string) {
	if file != "" && (s.anything && !s.isIncidental || s.mayBeRewritten(file)) {
		s.unresolved(s.at, "an earlier step may change the files that say what is installed")
	}
}

// relyOnSettings is for a file that need not be there. Few programs write one unless they are told its name.
func (s *step) relyOnSettings(file string) {
	if file != "" && (s.mayBeRewritten(file) || s.replaced[file] || s.mayBeRemoved(file) && isThere(s.onDisk(file))) {
		s.unresolved(s.at, "an earlier step may change the installer's settings")
	}
}
