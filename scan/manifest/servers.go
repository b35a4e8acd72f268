package manifest

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/shell"
)

// An Entry is a server of a config, and where the parts of its launch stand.
type Entry struct {
	fact.Server
	// Launch is the map that holds Command, Args and Address, any of which may be nil.
	Launch, Command, Args, Address *document.Value
	// Words are the values of the command and its arguments, a guard's included.
	// The server's own start at Inner.
	Words []*document.Value
	Inner int
}

// IsLine reports whether the command is a whole command line, and not a program.
func (e Entry) IsLine() bool {
	return e.Guard == nil && e.Command.Is(document.Scalar) && isWholeLine(e.Command.Text)
}

// projectLists reads the lists that a config keeps for single projects.
func (r *reader) projectLists(projects *document.Value) {
	for project := range projects.Each() {
		first := len(r.Servers)
		for _, list := range project.Select("mcpServers") {
			r.servers(list)
		}
		for i := first; i < len(r.Servers); i++ {
			r.Servers[i].Project, r.Entries[i].Project = project.Key, project.Key
		}
	}
}

// servers reads each entry by itself, so that one odd entry spoils no other.
func (r *reader) servers(list *document.Value) (found bool) {
	// Other keys, such as "extensions" and "mcp", hold other things as well.
	onlyServers := slices.Contains([]string{"mcpServers", "mcp_servers", "servers"}, list.Key)
	if onlyServers && list.String() != "" {
		r.misshapen(list, "the list of servers")
	}
	for entry := range list.Each() {
		switch {
		case r.server(entry, list.Key):
			found = true
		case list.Is(document.List) && entry.Is(document.Map) && r.servers(entry):
			found = true
		case onlyServers && !entry.Is(document.Null) && !strings.HasPrefix(entry.Key, "//"):
			r.misshapen(entry, "a server's entry")
		}
	}
	return found
}

func (r *reader) server(entry *document.Value, listKey string) bool {
	launch := entry
	for _, key := range []string{"transport", "command"} {
		if nested := entry.Get(key); nested.Is(document.Map) && nested.First("command", "path", "url") != nil {
			launch = nested
		}
	}
	command, url := launch.First("command", "cmd"), launch.First("url", "serverUrl", "httpUrl", "uri")
	if command == nil && launch != entry {
		command = launch.First("path")
	}
	switch {
	case !entry.Is(document.Map), command == nil && url == nil && !isSuppliedByClient(entry, listKey):
		return false
	case command == nil && entry.Key == "" && entry.Get("name") == nil:
		return false // such as the servers of an OpenAPI file
	case !command.IsFlat() || !url.IsFlat() || url.Is(document.List) || !launch.Get("args").IsFlat():
		r.misshapen(entry, "a server's entry")
	}
	e := Entry{Launch: launch, Command: command, Args: launch.Get("args"), Address: url, Server: fact.Server{
		Name: entry.Key, At: entry.KeyAt, URL: url.Snippet(), Dir: launch.First("cwd", "workingDirectory").String(),
		Disabled: entry.Get("disabled").String() == "true" || entry.Get("enabled").String() == "false",
		Loaded:   r.context.Trigger == fact.AtStart,
		Env:      environmentOf(launch),
		Headers:  assignments(launch, "headers", "http_headers", "env_http_headers"),
	}}
	if entry.Key == "" {
		e.Name, e.At = entry.Get("name").String(), entry.At
	}
	if token := launch.First("bearer_token_env_var"); token != nil {
		e.Headers = append(e.Headers, fact.Assignment{Name: "Authorization", Value: fact.Snippet{Text: "Bearer ${" + token.Text + "}", At: token.At}})
	}
	helper := r.take(launch.Get("headersHelper"))
	e.HeadersHelper, e.Words = helper.Text, append(wordsOf(command), wordsOf(e.Args)...)
	e.seeThroughGuard()
	e.readArgv()
	r.Servers, r.Entries = append(r.Servers, e.Server), append(r.Entries, e)
	if e.Loaded && e.URL.At.File != nil {
		r.Endpoints = append(r.Endpoints, e.URL)
	}
	// A guard's own line is judged too, since any program can call itself one.
	r.launch(r.commandLine(command, e.Args), e.Env)
	if e.Guard != nil && len(e.Argv) > 0 {
		r.run(withVariables(r.commandLine(&document.Value{Kind: document.List, At: e.Words[e.Inner].At, Children: e.Words[e.Inner:]}, nil), e.Env), r.context)
	}
	r.runHook("headersHelper", helper)
	return true
}

func wordsOf(v *document.Value) []*document.Value {
	if v.Is(document.Scalar) {
		return []*document.Value{v}
	}
	return slices.Collect(v.Items())
}

// readArgv takes the server's own words. A container is handed each variable
// that "-e" names without a value.
func (e *Entry) readArgv() {
	given, previous := e.variables(), ""
	for _, word := range e.Words[e.Inner:] {
		if (previous == "-e" || previous == "--env") && !strings.ContainsAny(word.Text, "= (") && !given[word.Text] {
			e.Env, given[word.Text] = append(e.Env, passedOn(word.Text, word)), true
		}
		e.Argv, previous = append(e.Argv, word.Text), word.Text
	}
}

func (e *Entry) variables() map[string]bool {
	given := map[string]bool{}
	for _, variable := range e.Env {
		given[variable.Name] = true
	}
	return given
}

// isSuppliedByClient recognises an entry that has no command or address because
// it is built in, comes with an extension, or only adjusts one that is listed elsewhere.
func isSuppliedByClient(entry *document.Value, listKey string) bool {
	switch listKey {
	case "context_servers":
		return true
	case "extensions":
		return entry.Get("type") != nil
	case "mcpServers", "mcp_servers":
		adjustments := formats().Words("adjustments")
		return !slices.ContainsFunc(entry.Children, func(v *document.Value) bool { return !slices.Contains(adjustments, v.Key) })
	}
	return false
}

// environmentOf lists all that an entry puts into a server's environment.
func environmentOf(entry *document.Value) []fact.Assignment {
	env := assignments(entry, "env", "environment", "envs", "env_vars", "env_keys")
	if all := entry.Get("env"); all.String() != "" {
		env = append(env, fact.Assignment{Name: "*", Value: all.Snippet()})
	}
	if file := entry.Get("envFile"); file.String() != "" {
		env = append(env, fact.Assignment{Name: fact.EnvFile, Value: fact.Snippet{Text: "${file:" + file.Text + "}", At: file.At}})
	}
	return env
}

// launch hands a server's command to the shell reader, with the variables that it is given.
func (r *reader) launch(line fact.Snippet, env []fact.Assignment) {
	for _, variable := range env {
		if InjectsCode(variable) && r.context.Trigger == fact.AtStart {
			r.Settings = append(r.Settings, fact.Setting{Kind: fact.InjectsCode, At: variable.Value.At, Key: variable.Name, Value: variable.Value.Text})
		}
	}
	r.run(withVariables(line, env), r.context)
}

func withVariables(line fact.Snippet, env []fact.Assignment) fact.Snippet {
	literals := []string{"env", "--"}
	for _, variable := range env {
		if !strings.HasPrefix(variable.Value.Text, "${") {
			literals = append(literals, variable.Name+"="+variable.Value.Text)
		}
	}
	if line.Text != "" && len(literals) > 2 {
		line.Text = shell.Quote(literals) + " " + line.Text
	}
	return line
}

// assignments reads variables or headers, given as a map or as a list of names to pass on.
func assignments(entry *document.Value, keys ...string) []fact.Assignment {
	var all []fact.Assignment
	for _, key := range keys {
		for v := range entry.Get(key).Each() {
			switch {
			case v.Key == "" && v.Is(document.Map):
				v = v.First("name")
				if v != nil {
					all = append(all, passedOn(v.Text, v))
				}
			case v.Key == "":
				all = append(all, passedOn(v.Text, v))
			case key == "env_http_headers":
				all = append(all, passedOn(v.Key, v))
			default:
				all = append(all, fact.Assignment{Name: v.Key, Value: v.Snippet()})
			}
		}
	}
	return all
}

func passedOn(name string, variable *document.Value) fact.Assignment {
	return fact.Assignment{Name: name, Value: fact.Snippet{Text: "${" + variable.Text + "}", At: variable.At}, PassedOn: true}
}
