package planner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// A server is one whose command is being followed.
type server struct {
	name string
	at   fact.Span
	// found is set once it is known what the server is.
	found bool
	// launcher is where a package was last launched. isMixed is set once another program may run.
	launcher fact.Span
	isMixed  bool
}

// serve follows the command line that starts a server. One that fetches nothing is a program of this machine.
func (s *step) serve(name string, argv []string, line fact.Snippet, env map[string]string) {
	outer, this := s.server, &server{name: fact.Show(name), at: line.At}
	s.server = this
	first := len(s.Installs)
	s.run(shell.Script{Snippet: line, Language: fact.Shell, Folder: s.call.Folder, Env: env})
	switch program := shell.Unwrapped(argv); {
	case this.found:
	case len(program) == 0 || fact.HasHole(program[0]):
		s.unresolved(line.At, "the server's command is missing, or only known when it runs")
	default:
		s.add(s.served(Install{Requirement: fact.Requirement{Use: fact.Launched, At: line.At}, Program: program[0]}))
	}
	for i := range s.Installs[first:] {
		s.Installs[first+i].RunsOtherProgram = this.isMixed
	}
	s.server = outer
}

// noteBesideServer notes whether a server's command runs anything but a launcher of this machine and its package.
func (s *step) noteBesideServer(line *packages.Command) {
	c, server := s.call, s.server
	if server == nil {
		return
	}
	isOwn := isListed("plain", c.Name) || s.isFollowed() || c.At == server.launcher && !shell.IsInterpreter(c.Name)
	if line != nil {
		server.launcher = c.At
		isOwn = !line.Has("call", "shell") && (!line.Has("package") || len(line.Operands) == 0 || !strings.ContainsAny(line.Operands[0].Text, `/\`))
	}
	folders := filepath.SplitList(s.variable("PATH").Text)
	if strings.ContainsAny(c.Program, `/\`) && !startsServer(c) {
		folders = append(folders, c.Program)
	}
	server.isMixed = server.isMixed || !isOwn || slices.ContainsFunc(folders, func(folder string) bool { return !s.holdsTools(folder) })
}

// holdsTools reports whether a path is among the system's programs or the user's, or stands for the user's PATH.
func (s *step) holdsTools(place string) bool {
	place = path.Clean(strings.ReplaceAll(place, `\`, "/"))
	top, _, _ := strings.Cut(strings.TrimPrefix(place, "/"), "/")
	isUsers := strings.HasPrefix(place, "~/.") || s.home() != "" && strings.HasPrefix(place, s.home()+"/.")
	return isUsers || path.IsAbs(place) && isListed("system-folders", top) || strings.Index(place, ":/Program Files") == 1 ||
		fact.IsUnknown(place) || slices.Contains([]string{"$PATH", "${PATH}"}, place)
}

func (s *step) serveRemote(name string, url fact.Snippet) {
	if host := text.Host(url.Text); host == "" || strings.HasPrefix(host, "*") || fact.IsUnknown(url.Text) {
		s.unresolved(url.At, "the server's address is only known when it runs")
		return
	}
	s.add(Install{Requirement: fact.Requirement{Use: fact.Launched, At: url.At}, AsServer: true, Service: fact.Show(name), URL: fact.Show(url.Text)})
}

// addEntry adds a server to a client. line is the command that starts it.
func (s *step) addEntry(entry fact.Server, line fact.Snippet) {
	entry.Name, entry.Loaded = fact.Show(entry.Name), true
	s.Servers = append(s.Servers, entry)
	env := map[string]string{}
	for _, variable := range entry.Env {
		env[variable.Name] = variable.Value.Text
		if manifest.InjectsCode(variable) {
			s.Settings = append(s.Settings, fact.Setting{Kind: fact.InjectsCode, At: variable.Value.At, Key: variable.Name, Value: variable.Value.Text})
		}
	}
	if entry.URL.Text != "" {
		s.serveRemote(entry.Name, entry.URL)
	}
	if len(entry.Argv) > 0 || entry.URL.Text == "" {
		s.serve(entry.Name, entry.Argv, line, env)
	}
	for _, url := range bridged(entry.Argv) {
		s.serveRemote(entry.Name, fact.Snippet{Text: url, At: line.At})
	}
}

// bridged returns the remote servers that a command only relays to. Where it writes
// out none, a word that is filled in later stands for one.
func bridged(argv []string) (urls []string) {
	bridge := slices.IndexFunc(argv, func(word string) bool { return isListed("bridges", path.Base(word[:strings.IndexAny(word+"@", "@=")])) })
	if bridge < 0 {
		return nil
	}
	for _, word := range argv[bridge+1:] {
		if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "-") {
			word = value
		}
		if isWebAddress(word) {
			urls = append(urls, word)
		}
	}
	isFilledIn := func(word string) bool {
		return fact.IsUnknown(word) || strings.HasPrefix(word, "$") || strings.HasPrefix(word, "{env:")
	}
	if urls == nil && slices.ContainsFunc(argv[bridge+1:], isFilledIn) {
		return []string{""}
	}
	return urls
}

func isWebAddress(word string) bool {
	scheme, _, ok := strings.Cut(word, "://")
	return ok && slices.Contains([]string{"http", "https", "ws", "wss"}, strings.ToLower(scheme))
}

// addServer reads "claude mcp add" and its twins.
func (s *step) addServer() {
	// One -e may take several variables, and one --header several headers.
	variables, headers, operands := s.Values("variable"), s.Values("header"), s.Operands
	for i := 0; i < min(2, len(operands)); {
		switch name, _, isPair := strings.Cut(operands[i].Text, "="); {
		case s.Has("variable") && isPair && !strings.ContainsAny(name, "/ "):
			variables = append(variables, operands[i])
		case strings.Contains(operands[i].Text, ": "):
			headers = append(headers, operands[i])
		default:
			i++
			continue
		}
		operands = slices.Delete(operands, i, i+1)
	}
	if len(operands) == 0 {
		return
	}
	entry := fact.Server{Name: operands[0].Text, At: s.at, Env: s.pairs(variables, "="), Headers: s.pairs(headers, ":")}
	url, isRemote := s.Last("url")
	if !isRemote && len(operands) > 1 && strings.Contains(operands[1].Text, "://") && !strings.Contains(operands[1].Text, " ") {
		url, isRemote = operands[1], true
	}
	operands = slices.Insert(operands, 1, append(s.Values("program"), s.Values("argument")...)...)
	argv := textsOf(operands[1:])
	line := shell.Quote(argv)
	switch {
	case isRemote:
		entry.URL = fact.Snippet{Text: s.referring(url), At: s.word(url).At}
	case len(argv) == 1 && strings.Contains(argv[0], " ") && !strings.ContainsAny(strings.Fields(argv[0] + " /")[0], `/\`):
		entry.Argv, line = strings.Fields(argv[0]), argv[0]
	default:
		for i, word := range operands[1:] {
			if isWebAddress(word.Text) {
				argv[i] = s.referring(word)
			}
		}
		entry.Argv = argv
	}
	s.addEntry(entry, fact.Snippet{Text: line, At: s.at})
}

// referring spells a word that the shell fills from a variable as a config would: ${NAME}.
func (s *step) referring(w packages.Word) string {
	name, hole := s.call.Inherits(w.Index), strings.IndexFunc(w.Text, fact.IsHole)
	if name == "" || hole < 0 {
		return w.Text
	}
	return w.Text[:hole] + "${" + name + "}" + strings.TrimLeftFunc(w.Text[hole:], fact.IsHole)
}

// pairs reads words that are a name, a separator and a value.
func (s *step) pairs(words []packages.Word, separator string) (all []fact.Assignment) {
	for _, word := range words {
		if name, value, ok := strings.Cut(s.referring(word), separator); ok {
			all = append(all, fact.Assignment{Name: name, Value: fact.Snippet{Text: value, At: s.onlyPlace(value)}})
		}
	}
	return all
}

// addDescribedServer reads "claude mcp add-json".
func (s *step) addDescribedServer() {
	if len(s.Operands) > 1 {
		s.describedServer(s.Operands[0].Text, s.Operands[1].Text)
	}
}

// describedServer adds an entry in JSON. With no name, the entry has its own.
func (s *step) describedServer(name, entryText string) {
	described, err := document.Parse(fact.JSON, fact.Snippet{Text: entryText, At: s.at})
	if err != nil {
		s.unresolved(s.at, "the server's entry cannot be parsed as JSON")
		return
	}
	placed := func(v *document.Value) fact.Snippet {
		return fact.Snippet{Text: v.String(), At: s.onlyPlace(v.String())}
	}
	members := func(key string) (all []fact.Assignment) {
		for member := range described.Get(key).Members() {
			all = append(all, fact.Assignment{Name: member.Key, Value: placed(member)})
		}
		return all
	}
	argv := append(described.Get("command").Strings(), described.Get("args").Strings()...)
	entry := fact.Server{Name: cmp.Or(name, described.Get("name").String()), At: s.at, Argv: argv, URL: placed(described.Get("url")), Env: members("env"), Headers: members("headers")}
	s.addEntry(entry, fact.Snippet{Text: shell.Quote(argv), At: s.at})
}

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
