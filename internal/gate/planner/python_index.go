package planner

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// pythonIndexes gives the step's packages the indexes that the command or the project names.
func (s *step) pythonIndexes() {
	find := s.pipIndexes
	switch s.Tool {
	case "poetry":
		find = s.poetrySources
	case "pipenv":
		find = s.pipenvSources
	case "pdm":
		find = s.pdmSources
	}
	found := sync.OnceValues(find)
	s.settle(func(string) ([]fact.Snippet, bool) {
		indexes, keepsUsual := found()
		return indexes, keepsUsual && len(indexes) > 0
	})
}

// pipIndexes follows the order of pip and uv: options, variables, then settings. Extra indexes add up.
func (s *step) pipIndexes() (indexes []fact.Snippet, keepsUsual bool) {
	var option fact.Snippet
	if word, ok := s.Last("registry"); ok {
		option = s.word(word)
	}
	names, set := listedFor("registry-variables", s.Tool), s.pythonSettings()
	if s.userSets(names) {
		set.Primary = fact.Snippet{}
		s.noteOutranked(settings.Last(s.configured[fact.PyPI], "index-url"))
	}
	primary := cmp.Or(s.listed.Primary, option, s.firstVariable(names), set.Primary)
	extra := s.words(s.Values("extra-index"))
	for _, name := range listedFor("extra-index-variables", s.Tool) {
		extra = append(extra, s.variable(name).Fields()...)
	}
	extra = slices.Concat(extra, s.listed.Extra, set.Extra)
	if links := cmp.Or(s.listed.Links, set.Links); links.File != nil {
		s.unresolved(links, fromLinks)
	}
	if s.Tool != "uv" {
		return s.indexes(append([]fact.Snippet{primary}, extra...)...), primary.Text == ""
	}
	// uv lets the command beat a requirements file, asks the extra indexes first, and may give them names.
	indexes = slices.Concat(extra, []fact.Snippet{cmp.Or(option, s.firstVariable(names), primary)})
	for i, index := range indexes {
		indexes[i] = settings.Unnamed(index)
	}
	return s.indexes(indexes...), primary.Text == ""
}

// pythonSettings reads what "pip config set" has set, or uv's settings in the project.
func (s *step) pythonSettings() (x settings.Indexes) {
	if s.Tool != "uv" {
		return settings.PipIndexes(s.configured[fact.PyPI])
	}
	for _, table := range s.uvSettings() {
		if strings.HasPrefix(s.Verb, "pip.") {
			x.AddUV(table.Get("pip"))
		}
		x.AddUV(table)
	}
	return x
}

// uvSettings returns uv's settings in the project, and then those of its workspace. uv's tools ignore both.
func (s *step) uvSettings() (tables []*document.Value) {
	if s.Has("isolated") || s.Action == packages.Launch || strings.HasPrefix(s.Verb, "tool.") {
		return nil
	}
	for _, start := range []string{s.folder, s.uvWorkspace(s.folder)} {
		for folder := range upFrom(start) {
			s.relyOnSettings(path.Join(folder, "uv.toml"))
			s.relyOnSettings(path.Join(folder, "pyproject.toml"))
			if table := cmp.Or(s.document(folder, "uv.toml"), s.document(folder, "pyproject.toml").Get("tool", "uv")); table != nil {
				tables = append(tables, table)
				break
			}
		}
	}
	return slices.Compact(tables)
}

// uvWorkspace returns the root of the workspace that a folder is in, or "".
func (s *step) uvWorkspace(folder string) string {
	for above := range upFrom(folder) {
		if s.document(above, "pyproject.toml").Get("tool", "uv", "workspace") != nil {
			return above
		}
	}
	return ""
}

// poetrySources follows Poetry's order. A primary source takes the place of PyPI, unless that is listed too.
func (s *step) poetrySources() (indexes []fact.Snippet, keepsUsual bool) {
	sources := s.nearestDocument("pyproject.toml").Get("tool", "poetry", "source")
	if name, ok := s.Last("source"); ok {
		return s.namedIndex(sources, s.word(name)), false
	}
	var primary, supplemental []fact.Snippet
	for source := range sources.Items() {
		switch priority := source.Get("priority").String(); {
		case source.Get("url") == nil:
			keepsUsual = true
		case priority == "supplemental" || priority == "secondary" || source.Get("secondary").String() == "true":
			supplemental = append(supplemental, source.Get("url").Snippet())
		case priority != "explicit":
			primary = append(primary, source.Get("url").Snippet())
		}
	}
	return s.indexes(append(primary, supplemental...)...), keepsUsual || primary == nil
}
