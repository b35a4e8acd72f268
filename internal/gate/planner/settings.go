package planner

import (
	"cmp"
	_ "embed"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
	"github.com/vetgate/vetgate/scan/table"
)

//go:embed settings.txt
var settingsText string

var settingRows = sync.OnceValue(func() [][]string { return table.Parse(settingsText).Rows("settings") })

// An origin is where a setting is made. A later one beats an earlier one.
type origin uint8

const (
	userFile origin = iota
	earlierStep
	projectFile
	userVariable
	commandVariable
	commandOption
	listOption // in a requirements file
)

// A setting is an option, a variable or a key of a file, with the meaning that settings.txt gives it.
type setting struct {
	settings.Entry
	meaning string
	origin  origin
}

func (o origin) isUsers() bool { return o == userFile || o == userVariable }

func (s setting) isOn() bool {
	return !slices.Contains([]string{"false", "0", "no", "off", "n", "f", "null"}, strings.ToLower(s.Value.Text))
}

// rowsOfTool lists the rows of settings.txt that are about the step's tool.
func (s *step) rowsOfTool() [][]string {
	return slices.DeleteFunc(slices.Clone(settingRows()), func(row []string) bool {
		return row[0] != strings.ToUpper(string(s.Ecosystem)) && !slices.Contains(strings.Split(row[0], ","), s.Tool)
	})
}

func meaningIn(rows [][]string, key string) string {
	for _, row := range rows {
		for _, name := range row[2:] {
			if matches(name, key) {
				return row[1]
			}
		}
	}
	return ""
}

// matches takes "*" for any text, slashes included.
func matches(pattern, s string) bool {
	return pattern == s || strings.Contains(pattern, "*") && fileop.IsGiven(pattern, []string{s})
}

// understood looks entries up. "no-NAME" turns NAME off, unless it is a setting of its own.
func (s *step) understood(from origin, entries []settings.Entry) (all []setting) {
	if len(entries) == 0 {
		return nil
	}
	rows := s.rowsOfTool()
	for _, e := range entries {
		set := setting{e, meaningIn(rows, e.Key), from}
		if key, isNegated := strings.CutPrefix(e.Key, "no-"); isNegated && set.meaning == "" {
			set.meaning = meaningIn(rows, key)
			set.Value.Text = strconv.FormatBool(!set.isOn())
		}
		if set.meaning != "none" {
			all = append(all, set)
		}
	}
	return all
}

// settings lists what may bear on the step's choice of releases, weakest first.
func (s *step) settings() []setting {
	if s.known == nil {
		given := slices.Concat(s.understood(commandVariable, s.variableEntries()), s.understood(commandOption, s.optionEntries(s.Command, s.at)))
		inFiles := slices.Concat(s.understood(userFile, s.userEntries()), s.understood(earlierStep, s.configured[s.Ecosystem]), s.understood(projectFile, s.projectEntries()))
		inEnvironment := s.understood(userVariable, s.userVariableEntries())
		if s.Has("isolated") || slices.ContainsFunc(given, func(set setting) bool { return set.meaning == "isolated" && set.isOn() }) {
			if inFiles = nil; s.Tool == "pip" {
				given, inEnvironment = slices.DeleteFunc(given, func(set setting) bool { return set.origin == commandVariable }), nil
			}
		}
		s.known = new(slices.Concat(inFiles, inEnvironment, given))
	}
	return slices.Concat(*s.known, s.inLists)
}

// last returns the setting that counts, of those with any of the meanings.
func (s *step) last(meanings ...string) (setting, bool) {
	for _, set := range slices.Backward(s.settings()) {
		if slices.Contains(meanings, set.meaning) {
			return set, true
		}
	}
	return setting{}, false
}

// isGiven reports whether the command itself has a setting with one of the meanings.
func (s *step) isGiven(meanings ...string) bool {
	set, ok := s.last(meanings...)
	return ok && set.origin >= commandVariable
}

func (s *step) isOn(meaning string) bool {
	set, ok := s.last(meaning)
	return ok && set.isOn()
}

// optionEntries lists the options that have no meaning of their own in the grammar.
func (s *step) optionEntries(line *packages.Command, at fact.Span) []settings.Entry {
	var entries []settings.Entry
	for _, o := range line.Options {
		key, isLong := strings.CutPrefix(o.Name, "--")
		if isLong && s.Tool == "pnpm" {
			key = settings.Kebab(strings.TrimPrefix(key, "config."))
		}
		if o.Meaning == "" || o.Meaning == "other" {
			entries = append(entries, settings.Entry{Key: key, Value: fact.Snippet{Text: cmp.Or(o.Value.Text, "true"), At: at}})
		}
	}
	return entries
}

// variableEntries lists the tool's variables that the command sets.
func (s *step) variableEntries() []settings.Entry {
	var entries []settings.Entry
	names := slices.Sorted(maps.Keys(s.environment()))
	for _, prefix := range listedFor("variable-prefixes", s.Tool) {
		for _, name := range names {
			key, isOwn := strings.CutPrefix(name, prefix)
			if !isOwn || s.env[name] == "" {
				continue
			}
			// The names come in capitals, and only npm's count in any letter case.
			if key = strings.ToLower(key); prefix != "NPM_CONFIG_" && strings.Contains(s.at.File.Text, strings.ToLower(name)+"=") {
				key = name
			}
			entries = append(entries, settings.Entry{Key: key[:min(1, len(key))] + strings.ReplaceAll(key[min(1, len(key)):], "_", "-"), Value: s.variable(name)})
		}
	}
	return entries
}

// userVariableEntries asks the user's environment for each setting that matters. A build does not see it.
func (s *step) userVariableEntries() []settings.Entry {
	var entries []settings.Entry
	for _, row := range s.rowsOfTool() {
		if row[1] == "none" || s.image != nil {
			continue
		}
		for _, prefix := range listedFor("variable-prefixes", s.Tool) {
			for _, key := range row[2:] {
				name := prefix + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
				value := s.Getenv(name)
				if s.Ecosystem == fact.NPM {
					value = cmp.Or(s.Getenv(strings.ToLower(name)), value)
				}
				if value != "" {
					entries = append(entries, settings.Entry{Key: key, Value: fact.Snippet{Text: value, At: s.at}})
				}
			}
		}
	}
	return entries
}

// userEntries reads the user's own files.
func (s *step) userEntries() []settings.Entry {
	if s.image != nil || s.start == "" {
		return nil
	}
	tools := []string{strings.TrimSuffix(s.Tool, "x")}
	if s.Ecosystem == fact.NPM && s.Tool != "npm" {
		tools = []string{"npm", s.Tool}
	}
	var files []string
	for _, tool := range tools {
		for _, file := range registry.UserFiles(tool, s.Getenv) {
			files = append(files, filepath.ToSlash(file))
		}
	}
	return s.entriesIn(files...)
}

// projectEntries reads the project's files.
func (s *step) projectEntries() []settings.Entry {
	switch s.Tool {
	case "uv":
		var entries []settings.Entry
		tables := s.uvSettings()
		for _, table := range tables {
			entries = append(entries, s.uvEntries(table)...)
		}
		// A uv.toml takes the place of pyproject.toml's settings, but not of its overrides and constraints.
		if own := s.nearestDocument("pyproject.toml").Get("tool", "uv"); tables != nil && !slices.Contains(tables, own) {
			entries = append(entries, slices.DeleteFunc(settings.Table(own), func(e settings.Entry) bool { return !strings.HasSuffix(e.Key, "-dependencies") })...)
		}
		return entries
	case "poetry":
		return settings.Flattened("", s.document(s.nearest(s.folder, "pyproject.toml"), "poetry.toml"))
	case "pipenv":
		return settings.Table(s.nearestDocument("Pipfile").Get("pipenv"))
	case "pdm":
		project := s.nearest(s.folder, "pyproject.toml")
		return append(settings.Flattened("", s.document(project, "pdm.toml")), settings.Table(s.document(project, "pyproject.toml").Get("tool", "pdm", "resolution"))...)
	case "pip": // the settings of an environment in the project
		return s.entriesIn(s.resolve(s.folder, ".venv/pip.conf"), s.resolve(s.folder, "venv/pip.conf"))
	}
	return s.entriesIn(s.nodeSettingsFiles()...)
}

// entriesIn reads those of the files that are there, each in the format that its name gives it.
func (s *step) entriesIn(files ...string) []settings.Entry {
	var entries []settings.Entry
	var pipConfs []fact.Snippet
	for _, file := range files {
		if s.relyOnSettings(file); !s.exists(file) || s.isConfiguredBy(file) {
			continue
		}
		folder, name := path.Split(file)
		switch {
		case s.Tool == "uv":
			entries = append(entries, s.uvEntries(s.document(folder, name))...)
		case strings.HasSuffix(name, ".toml"):
			entries = append(entries, settings.Table(s.document(folder, name).Get("install"))...)
		case strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml"):
			entries = append(entries, settings.Table(s.document(folder, name))...)
		default:
			if f := s.need(file, "a file of settings", maxFileBytes); f != nil && s.Ecosystem == fact.PyPI {
				pipConfs = append(pipConfs, f.Snippet())
			} else if f != nil {
				entries = append(entries, settings.RC(name, f.Snippet())...)
			}
		}
	}
	return append(entries, settings.PipConf(cmp.Or(map[string]string{"download": "download", "wheel": "wheel"}[s.Verb], "install"), pipConfs...)...)
}

func (s *step) uvEntries(table *document.Value) []settings.Entry {
	entries := settings.Table(table)
	if strings.HasPrefix(s.Verb, "pip.") {
		entries = append(entries, settings.Table(table.Get("pip"))...)
	}
	for index := range table.Get("index").Items() {
		if cutoff := index.Get("exclude-newer"); cutoff != nil {
			entries = append(entries, settings.Entry{Key: "exclude-newer-package", Value: cutoff.Snippet()})
		}
	}
	return entries
}
