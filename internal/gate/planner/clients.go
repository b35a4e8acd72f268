package planner

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/shell"
)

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

// clientOptions reads the servers and the plugins that a client is handed on its command line.
func (s *step) clientOptions() {
	args := s.call.Args
	if takesText(s.call) || s.isWrapper() {
		return
	}
	for i, arg := range args {
		if !strings.HasPrefix(arg, "--") && !strings.Contains(arg, ".") {
			continue
		}
		if slices.ContainsFunc(lists().Words("client-settings"), func(opening string) bool { return strings.HasPrefix(arg, opening) }) {
			s.unresolved(s.at, "a client is given a server or a marketplace in a setting, which is not followed")
		}
		name, value, isJoined := strings.Cut(arg, "=")
		meaning, values := strings.Join(listedFor("client-options", name), ""), []string{value}
		if !isJoined && meaning != "" {
			values = args[i+1 : min(i+2, len(args))]
			for meaning == "configs" && i+1+len(values) < len(args) && looksLikeConfig(args[i+1+len(values)]) {
				values = args[i+1 : i+2+len(values)]
			}
		}
		for _, value := range values {
			s.clientOption(meaning, value)
		}
	}
}

func looksLikeConfig(word string) bool {
	return strings.HasPrefix(word, "{") || strings.HasSuffix(word, ".json")
}

func (s *step) clientOption(meaning, value string) {
	switch meaning {
	case "server":
		s.runner = ""
		s.describedServer("", value)
	case "config", "configs":
		s.runner = ""
		s.givenConfig(value)
	case "plugin":
		if packages.IsClient(s.call.Name) || s.call.Name == "claude-code" {
			for _, b := range s.bundlesNamed(value, []string{"url", "any-path"}) {
				s.addBundle(b, s.at)
			}
		}
	}
}

// givenConfig adds the servers of a config that is written out, or that is in a file.
func (s *step) givenConfig(value string) {
	if !strings.HasPrefix(strings.TrimSpace(value), "{") {
		file := s.resolve(s.folder, strings.TrimPrefix(value, "@"))
		s.relyOn(file)
		f := s.need(file, "the client's config", maxFileBytes)
		if f == nil {
			return
		}
		value = f.Text
	}
	record := fact.NewRecord(".mcp.json", value, "the config that the command names", s.Now)
	record.Language = fact.JSON
	config := manifest.Read(record)
	if len(config.Gaps) > 0 || fact.HasHole(value) {
		s.unresolved(s.at, "the client's config cannot be read")
	}
	for _, entry := range config.Servers {
		s.serveEntry(entry, config.Code)
	}
}
