package planner

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
)

// records has those of the clients that have a command, by each name that it or its package goes by.
var records = sync.OnceValue(func() map[string]clients.Record {
	byName := map[string]clients.Record{}
	for _, record := range clients.Each() {
		if command := record.Value("installer"); command != "" {
			for _, name := range append(record.Words("names"), command, command+"-ai") {
				byName[name] = record
			}
		}
	}
	return byName
})

// recordOf returns an empty record for a program that is no client.
func recordOf(program string) clients.Record {
	name, _, _ := strings.Cut(program, "@")
	return records()[name]
}

// clientOf returns the usual command of the client that a program is, or "".
func clientOf(program string) string { return recordOf(program).Value("installer") }

// startClient reads what a client is handed on its command line, and in the command's variables.
func (s *step) startClient() {
	if takesText(s.call) || s.isWrapper() {
		return
	}
	s.runner, s.Tool = "", clientOf(s.call.Name) // the client fetches nothing itself
	var settings []string
	for i, arg := range s.call.Args {
		// A client may be started under another name, or by its script. Many other programs have plugins.
		if first, _, isNested := strings.Cut(strings.TrimPrefix(arg, "--config="), "."); s.Tool == "" && isNested && first != "plugins" && isListed("client-settings", first) {
			s.unresolved(s.at, settingNotFollowed)
		}
		meaning, values := s.clientOption(s.call.Args[i:])
		for _, value := range values {
			if meaning == "setting" {
				settings = append(settings, s.asTOML(value))
			} else {
				s.handOver(meaning, value)
			}
		}
	}
	if settings != nil {
		s.givenConfig(".codex/config.toml", strings.Join(settings, "\n"))
	}
	if s.Tool != "" {
		s.clientVariables()
		if slices.ContainsFunc(s.arrived, func(a arrival) bool { return a.isFetched() && covers(a.at, s.here()) }) {
			s.handOver("project", ".")
		}
	}
}

// clientOption returns the meaning and the values of the option with which args open.
func (s *step) clientOption(args []string) (meaning string, values []string) {
	if !strings.HasPrefix(args[0], "-") {
		return "", nil
	}
	name, value, isJoined := strings.Cut(args[0], "=")
	if len(name) > 2 && name[1] != '-' {
		name, value, isJoined = name[:2], args[0][2:], true
	}
	row := listedFor("client-options", name)
	switch {
	case row == nil || len(row) > 1 && !slices.Contains(row[1:], cmp.Or(s.Tool, s.call.Name)):
		return "", nil
	case row[0] == "no-hooks":
		return "settings", []string{`{"disableAllHooks": true}`}
	case isJoined:
		return row[0], []string{value}
	}
	end := min(2, len(args))
	for end < len(args) && (row[0] == "configs" && (isJSON(args[end]) || path.Ext(args[end]) == ".json") || row[0] == "folder" && s.mayHold(args[end])) {
		end++
	}
	return row[0], args[1:end]
}

func isJSON(word string) bool { return strings.HasPrefix(strings.TrimSpace(word), "{") }

// handOver reads the value of an option, by its meaning in lists.txt.
func (s *step) handOver(meaning, value string) {
	switch meaning {
	case "server":
		s.describedServer("", value)
	case "config", "configs":
		if f := s.givenText(".mcp.json", s.textOrFile(value)); f != nil {
			s.config(f.Path, f, nil)
		}
	case "settings":
		s.givenConfig(client.Settings, s.textOrFile(value))
	case "agents":
		s.givenAgents(s.textOrFile(value))
	case "prompt":
		s.addGiven(s.givenText("CLAUDE.md", value))
	case "prompts":
		s.loadFrom(s.locate(s.here(), value), Bundle{As: "CLAUDE.md"})
	case "plugin":
		for _, b := range s.bundlesNamed(value, []string{"url", "any-path"}) {
			s.addBundle(b, s.at)
		}
	case "folder", "project":
		for name := range strings.SplitSeq(value, ",") {
			s.openProject(s.locate(s.here(), name), meaning == "project")
		}
	}
}

// openProject adds what a client loads from a folder other than the session's own. It starts
// the servers and the hooks only of the one that it works in.
func (s *step) openProject(folder string, worksThere bool) {
	if !s.hasArrived(folder) && (covers(folder, s.Dir) || covers(s.Dir, folder) || !isThere(s.local(folder))) {
		return
	}
	for _, part := range s.sourcesOf(folder) {
		ways := slices.DeleteFunc(s.places().waysFrom(s.Dir), func(way string) bool { return !worksThere && manifest.IsClientConfig(way) })
		if part.below == "" {
			s.addWays(part.Source, ways)
		} else if slices.ContainsFunc(ways, func(way string) bool { return covers("/"+way, part.below) || covers(part.below, "/"+way) }) {
			s.addBundle(Bundle{Source: part.Source, As: configName(part.below)}, s.at)
		}
	}
}

// clientVariables adds what the client loads only because of the command's variables.
func (s *step) clientVariables() {
	if len(s.environment()) == 0 {
		return
	}
	record := recordOf(s.Tool)
	for _, name := range record.Words("inline") {
		if value := s.env[name]; value != "" {
			s.givenConfig(record.Value("alias"), value)
		}
	}
	usual, moved := client.NewMachine(s.Getenv), client.NewMachine(func(name string) string { return s.setting(name) })
	for _, key := range loadedKeys {
		for _, pattern := range record.Lines(key) {
			usualGlobs := usual.Expand(pattern)
			for _, glob := range moved.Expand(pattern) {
				if !slices.Contains(usualGlobs, glob) {
					s.movedPlace(record, key, s.locate(s.here(), filepath.ToSlash(glob)))
				}
			}
		}
	}
}

func (s *step) movedPlace(record clients.Record, key, glob string) {
	for _, file := range s.matchesOf(glob) {
		switch alias := client.Alias(file, cmp.Or(record.Value("alias"), client.Settings)); {
		case fact.StartsUnknown(file):
			s.unresolved(s.at, unknownContent)
		case !s.mayHold(file):
		case key == "config" && !s.hasArrived(file):
			s.givenConfig(alias, s.textOrFile(file))
		case key == "config":
			s.loadFrom(file, Bundle{As: alias})
		default:
			file, _, _ = strings.Cut(file, "/*")
			s.loadFrom(file, Bundle{As: path.Base(file), IsCommands: contentOf(key, glob) == commands})
		}
	}
}

// mayHold reports whether there are files at a path, or may be once earlier steps have run.
func (s *step) mayHold(name string) bool {
	file := s.locate(s.here(), name)
	return isThere(s.local(file)) || s.hasArrived(file) && !fileop.HasWildcard(path.Base(file))
}

// loadFrom adds a bundle for each source of the files at a path.
func (s *step) loadFrom(file string, b Bundle) {
	for _, part := range s.sourcesOf(file) {
		b.Source = part.Source
		s.addBundle(b, s.at)
	}
}
