package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/shell"
)

// A step is one command that is being read.
type step struct {
	*planner
	*packages.Command
	// call is nil where there is no command, as for a lockfile.
	call   *shell.Call
	runner string
	at     fact.Span
	// folder is absolute, or empty if it is unknown.
	folder string
	// added lists the step's own installs, by their place in the plan.
	added []int
	// listed holds the options of its requirements files.
	listed  settings.Indexes
	inLists []setting
	// known holds its other settings, once they have been read.
	known *[]setting
	// locked lists the lockfiles that it installs from, by their place in the plan.
	locked []int
	// held is the lockfile of its Python project.
	held lockfile.Lockfile
	// isIncidental is set while the rest of a project is read, for a command that adds to it or runs in it.
	isIncidental bool
	// overrides is set if the project's requirements need not hold together.
	overrides bool
	// visited holds the local projects and lists that it has read.
	visited map[string]bool
	// constraints are by normal name.
	constraints map[string]string
	// spans and env are those of call, and are filled at their first use.
	spans []fact.Span
	env   map[string]string
}

func (p *planner) stepOf(runner string, at fact.Span) *step {
	return &step{
		planner: p, Command: new(packages.Command), runner: runner, at: at, folder: p.start,
		visited: map[string]bool{}, constraints: map[string]string{},
	}
}

func (p *planner) stepAt(c *shell.Call) *step {
	s := p.stepOf(c.Name, c.At)
	if p.server != nil && p.server.at.File == c.At.File {
		s.at = p.server.at // the machine was given its words quoted afresh
	}
	s.call, s.folder = c, p.resolve(p.start, c.Folder)
	return s
}

// add puts an install into the plan.
func (s *step) add(in Install) {
	if len(s.Installs) == mostInstalls {
		s.unresolved(s.at, tooManyInstalls)
		return
	}
	in.Runner, in.Context = s.runner, s.context()
	s.added = append(s.added, len(s.Installs))
	s.Installs = append(s.Installs, in)
}

// served marks an install as the server that is being started, if one is.
func (s *step) served(in Install) Install {
	if s.server != nil {
		in.AsServer, in.Service, s.server.found = true, s.server.name, true
	}
	return in
}

func (s *step) environment() map[string]string {
	if s.env == nil && s.call != nil {
		s.env = s.call.Environment()
	}
	return s.env
}

// variable returns what the command itself sets a variable to.
func (s *step) variable(name string) fact.Snippet {
	if s.environment()[name] == "" {
		return fact.Snippet{}
	}
	return fact.Snippet{Text: s.env[name], At: s.onlyPlace(s.env[name])}
}

func textsOf(words []packages.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// setting returns the first of the variables that the command or the user sets.
func (s *step) setting(names ...string) string {
	for _, name := range names {
		if value := cmp.Or(s.variable(name).Text, s.Getenv(name)); value != "" {
			return value
		}
	}
	return ""
}

func (s *step) firstVariable(names []string) fact.Snippet {
	for _, name := range names {
		if value := s.variable(name); value.Text != "" {
			return value
		}
	}
	return fact.Snippet{}
}

// userSets reports whether the user's environment has any of the variables. A build does not see it.
func (s *step) userSets(names []string) bool {
	return s.image == nil && slices.ContainsFunc(names, func(name string) bool { return s.Getenv(name) != "" || s.Getenv(strings.ToLower(name)) != "" })
}
