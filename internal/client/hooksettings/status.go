package hooksettings

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// An Installation is a file that has the hook, or that cannot be read and so may have it.
type Installation struct {
	Path string
	// Obstacles keep the hook from running, and Notes do not. Each says what to do.
	Obstacles, Notes []string
}

// WillRun reports whether a session that starts in the working folder is gated.
func (i Installation) WillRun() bool { return len(i.Obstacles) == 0 }

// A source is a file from which a client takes hooks, or settings that turn them off.
type source struct {
	path                 string
	inProject, isManaged bool
	// raw is the file as it is saved, and content its text.
	raw, content string
	root         *document.Value
	err          error
}

// An inspection is a client as it would start in a folder.
type inspection struct {
	*Client
	getenv  func(string) string
	folder  string
	machine *client.Machine
	sources []source
}

// Status finds the hook in the files that the client reads in a working folder. self is this program.
func (c *Client) Status(getenv func(string) string, folder, self string) (found []Installation) {
	in := &inspection{Client: c, getenv: getenv, folder: folder, machine: client.NewMachine(getenv, c.projects(folder)...)}
	for _, key := range []string{"hook-file", "hook-also", "managed"} {
		for _, pattern := range c.record.Words(key) {
			for _, path := range in.machine.Expand(pattern) {
				// In the home folder the project's files are the user's.
				if !slices.ContainsFunc(in.sources, func(s source) bool { return s.path == path }) {
					s := readSource(path)
					s.inProject, s.isManaged = strings.HasPrefix(pattern, "@project"), key == "managed"
					in.sources = append(in.sources, s)
				}
			}
		}
	}
	for _, s := range in.sources {
		if i, isThere := in.inspect(s, self); isThere {
			found = append(found, i)
		}
	}
	return found
}

func readSource(path string) source {
	content, err := read(path)
	s := source{path: path, raw: string(content), content: text.Decode(content), err: err}
	if language := walk.LanguageOfFile(path); strings.TrimSpace(s.content) != "" && (language == fact.JSON || language == fact.TOML) {
		if s.root, err = document.Parse(language, fact.SnippetOf(s.content)); err != nil {
			s.root, s.err = nil, err
		}
	}
	return s
}

func (in *inspection) inspect(s source, self string) (i Installation, isThere bool) {
	i.Path = s.path
	again := "vetgate hook install " + in.Name
	if s.inProject {
		again += " --project"
	}
	var programs []string
	switch {
	case s.err != nil:
		i.Obstacles = []string{fmt.Sprintf("The file cannot be read (%v). Mend it, and run: %s", s.err, again)}
		return i, s.content == "" || text.ContainsAny(s.content, "vetgate", filepath.Base(self))
	case IsPlugin(s.content):
		programs = []string{pluginProgram(s.content)}
	default:
		var slots []slot
		for at := range handlers(s.root) {
			if program, _ := programOf(at.handler, self); program != "" {
				slots, programs = append(slots, at), append(programs, program)
			}
		}
		in.checkEvents(&i, s, slots, again)
	}
	if flaw := refusal(in.record, s.path, s.raw); flaw != "" {
		i.Obstacles = append(i.Obstacles, fmt.Sprintf("%s skips the whole file, since it has %s. Save it as plain JSON.", in.Title, flaw))
	}
	for _, program := range fact.Distinct(programs) {
		// What only a shell can work out is taken on trust.
		program = in.machine.FromHome(program)
		if _, err := exec.LookPath(program); err != nil && !fact.HasHole(program) {
			i.Obstacles = append(i.Obstacles, fmt.Sprintf("There is no program at %s. Run: %s", program, again))
		}
	}
	if !s.isManaged {
		i.Obstacles = append(i.Obstacles, in.switches()...)
		in.checkTrust(&i, s)
	}
	return i, programs != nil
}

// checkEvents compares the handlers with those that Install writes. Only the first of those, for the shell, is vital.
func (in *inspection) checkEvents(i *Installation, s source, slots []slot, again string) {
	for n, line := range in.record.Lines("hook") {
		event, entry, _ := strings.Cut(line, " ")
		wanted, _ := document.Parse(fact.JSON, fact.SnippetOf(Hook{Program: "vetgate"}.fillIn(entry)))
		for m, tool := range strings.Split(wanted.Get("matcher").String(), "|") {
			heard := slices.IndexFunc(slots, func(at slot) bool { return strings.EqualFold(at.event.Key, event) && at.awaits(tool) })
			if heard >= 0 && in.isApproved(s, slots[heard]) {
				continue
			}
			advice := in.NextStep
			if heard < 0 {
				advice = fmt.Sprintf("The entry leaves out %s. Run: %s", strings.TrimSpace(event+" "+tool), again)
			}
			if n == 0 && m == 0 {
				i.Obstacles = append(i.Obstacles, advice)
				return
			}
			i.Notes = append(i.Notes, advice)
			break // one is enough for an event
		}
	}
}

// awaits reports whether the client runs a handler for a tool, and waits for its answer.
func (at slot) awaits(tool string) bool {
	matcher := strings.ReplaceAll(at.group.Get("matcher").String(), ",", "|")
	matches, _ := regexp.MatchString(`(?i)^(?:`+matcher+`)$`, tool)
	return (matches || tool == "" || matcher == "" || matcher == "*") && at.handler.Get("async").String() != "true"
}

// switches names what turns the client's hooks off.
func (in *inspection) switches() (obstacles []string) {
	for _, s := range in.sources {
		for _, key := range switchesOf(in.record, s.root) {
			obstacles = append(obstacles, fmt.Sprintf("%s in %s turns it off. Take that setting out.", key, s.path))
		}
	}
	for _, name := range in.record.Words("off-env") {
		if value := strings.ToLower(in.getenv(name)); value == "1" || value == "true" {
			obstacles = append(obstacles, fmt.Sprintf("The variable %s turns it off. Unset it.", name))
		}
	}
	return obstacles
}

// projects lists the folders from which the client takes a project's hooks, the nearest first.
func (c *Client) projects(folder string) []string {
	switch folders := realpath.Project(folder); c.record.Value("hook-from") {
	case "repository":
		return folders[len(folders)-1:]
	case "upwards":
		return folders
	}
	return []string{filepath.Clean(folder)}
}
