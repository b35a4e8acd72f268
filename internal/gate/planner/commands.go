package planner

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
)

// A watcher is a planner as the shell machine sees it.
type watcher struct{ *planner }

// Command reads one command.
func (w watcher) Command(c *shell.Call) {
	if w.Observer != nil {
		w.Observer.Command(c)
	}
	w.noteWrites(c.Effects())
	s, line, op := w.stepAt(c), commandOf(c), fileop.Parse(c.Name, c.Args)
	s.noteBesideServer(line)
	w.stepAt(c).startClient()
	s.noteProgram(line)
	s.noteTransfer(line, op)
	if line != nil {
		installer := w.stepAt(c)
		installer.Command = line
		installer.install()
	} else {
		w.stepAt(c).otherProgram()
		s.unknownInstaller()
	}
	s.noteChanges(line, op)
}

// otherProgram reads a command that is no installer's, and may still lead to one.
func (s *step) otherProgram() {
	switch c := s.call; {
	case s.image != nil && c.Name != strings.ToLower(c.Name):
		s.instruction()
	case shell.IsNetworkTool(c.Name):
		s.hubDownload()
	case fact.HasHole(c.Name):
		s.unknownProgram()
	case (c.Name == "node" || c.Name == "php") && len(c.Args) > 0 && listedFor("entry-files", path.Base(c.Args[0])) != nil:
		line := shell.Quote(append(listedFor("entry-files", path.Base(c.Args[0])), c.Args[1:]...))
		s.run(shell.Script{Snippet: fact.Snippet{Text: line, At: c.At}, Language: fact.Shell, Folder: c.Folder})
	case startsServer(c):
		s.guarded()
	case isListed("launchers", c.Name):
		// In "mise install python", python is a package.
		if i := slices.IndexFunc(c.Args, startsInstaller); i >= 0 && !slices.Contains(c.Args[:i], "install") && !slices.Contains(c.Args[:i], "create") {
			c.Execute(i)
		}
	}
}

func startsInstaller(word string) bool {
	name := shell.ProgramName(word)
	return !strings.ContainsAny(word, "@=") && (packages.IsInstaller(name) || name == "python")
}

// install reads a command of a program that fetches things.
func (s *step) install() {
	if s.Has("inert") {
		return
	}
	if fact.HasHole(s.Verb) && packages.IsInstaller(s.runner) {
		s.unresolved(s.at, "what the installer is told to do is only known when it runs")
		return
	}
	for _, folder := range s.Values("folder") {
		s.folder = s.resolve(s.folder, folder.Text)
	}
	switch {
	case s.Action == "" && isPackageManager(s.Command) && !isIdle(s.Command):
		s.unresolved(s.at, "the installer is given a verb that is not known")
	case s.Action == packages.Plugin || s.Action == packages.Market:
		s.addNamedBundle()
	case s.Action == packages.Refresh:
		s.refreshed[s.Tool] = true
	case s.Ecosystem == packages.System:
		s.systemPackages()
	case packages.OnlyReported(s.Ecosystem):
		s.reportedPackages()
	case s.Action == packages.Configure:
		s.configure()
	case s.Ecosystem == fact.NPM:
		s.node()
	case s.Ecosystem == fact.PyPI:
		s.python()
	case s.Ecosystem == fact.Image:
		s.container()
	case s.Action == packages.Pull:
		if s.clone(); s.Tool != "gh" {
			s.hubPull()
		}
	case s.Action == packages.Serve:
		s.runner = "" // the client fetches nothing itself
		s.addServer()
	case s.Action == packages.Describe:
		s.runner = ""
		s.addDescribedServer()
	}
}

// launched returns the words that name what a launcher fetches.
func (s *step) launched() []packages.Word {
	if s.Doubt != "" {
		s.unresolved(s.at, "an unknown option leaves it open which word names the package")
	}
	if named := s.Values("package"); len(named) > 0 {
		return named
	}
	return s.Operands[:min(1, len(s.Operands))]
}

// unknownProgram reads a command whose program is only known when it runs.
func (s *step) unknownProgram() {
	args := s.call.Args
	if i := slices.IndexFunc(args, startsInstaller); i == 0 || i > 0 && args[i-1] == "-m" {
		s.call.Execute(i) // as in "$SUDO npm" and "$PYTHON -m pip"
		return
	}
	written, _, _ := strings.Cut(s.at.Text(), " ")
	verb := slices.IndexFunc(args, func(arg string) bool {
		return isListed("install-words", arg) || arg != "global" && !strings.HasPrefix(arg, "-") && !fact.HasHole(arg)
	})
	installs := verb >= 0 && isListed("install-words", args[verb])
	if line := packages.ParseCommand(installerIn(written), args); line != nil {
		installs = installs || line.Action == packages.Launch || line.Action == packages.Pull
	}
	if installs {
		s.unresolved(s.at, "the installer is only known when the command runs")
	}
}

// commandOf sorts the arguments of a command that fetches things. Any program that is told
// "mcp add" or "skills install" is taken for an agent's client.
func commandOf(c *shell.Call) *packages.Command {
	line := packages.ParseCommand(c.Name, c.Args)
	if line == nil && len(c.Args) > 2 && (c.Args[0] == "mcp" || strings.HasPrefix(c.Args[0], "skill")) && !takesText(c) {
		line = packages.ParseCommand(packages.AnyClient, c.Args)
	}
	if line != nil && line.Action == "" && c.Name != "git" && (!packages.IsInstaller(c.Name) || isListed("launchers", c.Name)) && !fact.HasHole(line.Verb) {
		return nil
	}
	return line
}

// takesText reports whether a program's arguments may be anything, and mean nothing.
func takesText(c *shell.Call) bool {
	return c.Name == "git" || isListed("plain", c.Name) || isListed("bystanders", c.Name) || isListed("editors", c.Name)
}

// isIdle reports whether a package manager's command that has no action is known to fetch nothing.
func isIdle(line *packages.Command) bool {
	opening, _, _ := strings.Cut(line.Verb, ".")
	return line.Verb == "" || line.Has("inert") || isListed("idle-verbs", opening) || isListed("idle-verbs", line.Verb)
}

func isPackageManager(line *packages.Command) bool {
	return line != nil && (line.Ecosystem == fact.NPM || line.Ecosystem == fact.PyPI)
}
