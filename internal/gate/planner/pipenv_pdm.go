package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// pipfile reads an install of Pipenv's project, with every category of its packages. With no
// Pipfile, Pipenv makes one from requirements.txt.
func (s *step) pipfile() {
	s.folder = cmp.Or(s.nearest(s.folder, "Pipfile", "Pipfile.lock"), s.folder)
	s.relyOn(s.resolve(s.folder, "Pipfile"))
	var held lockfile.Lockfile
	if s.Action != packages.Update {
		held = s.lockfileIn(s.folder)
	}
	manifest := s.document(s.folder, "Pipfile")
	switch {
	case manifest != nil || held.File != nil:
	case s.exists(s.resolve(s.folder, "requirements.txt")):
		s.requirementsFile(s.folder, "requirements.txt")
	default:
		s.need(s.resolve(s.folder, "Pipfile"), "the project's Pipfile", maxFileBytes)
	}
	for category := range manifest.Members() {
		if slices.Contains([]string{"source", "requires", "scripts", "pipenv"}, category.Key) {
			continue
		}
		for dependency := range category.Members() {
			sp := tabled(dependency)
			if sp.Extras = dependency.Get("extras").Strings(); !held.Holds(dependency.Key, sp.Requirement) {
				s.fromSources(sp, dependency.KeyAt, dependency, manifest.Get("source"))
			}
		}
	}
}

// pipenvSources follows Pipenv, which takes a package from the first source unless it is given another.
func (s *step) pipenvSources() (indexes []fact.Snippet, keepsUsual bool) {
	sources := s.nearestDocument("Pipfile").Get("source")
	if word, ok := s.Last("source"); ok && !isWebAddress(word.Text) {
		return s.namedIndex(sources, s.word(word)), false
	} else if ok {
		return s.indexes(s.word(word)), false
	}
	var first fact.Snippet
	if sources.Is(document.List) && len(sources.Children) > 0 {
		first = s.unlessPyPI(sources.Children[0].Get("url").Snippet())
	}
	if mirror, ok := s.Last("registry"); ok && first.Text == "" {
		first = s.word(mirror)
	}
	return s.indexes(cmp.Or(first, s.firstVariable(listedFor("registry-variables", s.Tool)))), false
}

// pdmSources follows PDM, which asks every source. One that is called pypi takes the place of PyPI.
func (s *step) pdmSources() (indexes []fact.Snippet, keepsUsual bool) {
	var usual fact.Snippet
	for _, set := range s.settings() {
		if set.meaning == "source" && set.Key == "pypi-url" {
			usual = set.Value
		} else if set.meaning == "source" {
			indexes = append(indexes, set.Value)
		}
	}
	for _, source := range s.nearestDocument("pyproject.toml").Select("tool.pdm.source.*") {
		if source.Get("type").String() == "find_links" {
			s.unresolved(source.At, fromLinks)
		} else if address := source.Get("url").Snippet(); strings.EqualFold(source.Get("name").String(), "pypi") {
			usual = address
		} else {
			indexes = append(indexes, address)
		}
	}
	usual = s.unlessPyPI(usual)
	return s.indexes(append(indexes, usual)...), usual.Text == ""
}

// unlessPyPI blanks the address of PyPI itself, which these tools write into every project. The user's own index stands for it.
func (s *step) unlessPyPI(address fact.Snippet) fact.Snippet {
	if host := text.Host(address.Text); (s.Tool == "pipenv" || s.Tool == "pdm") && strings.HasPrefix(address.Text, "https:") && (host == "pypi.org" || host == "pypi.python.org") {
		return fact.Snippet{}
	}
	return address
}
