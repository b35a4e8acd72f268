package planner

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

// own returns the step's installs from its ecosystem.
func (s *step) own() []*Install {
	var own []*Install
	for _, i := range s.added {
		if in := &s.Installs[i]; in.Ecosystem == s.Ecosystem {
			own = append(own, in)
		}
	}
	return own
}

// settle gives what the step installs its choice of releases and its registries, which indexesOf finds by a package's name.
func (s *step) settle(indexesOf func(name string) (indexes []fact.Snippet, keepsUsual bool)) {
	if len(s.added)+len(s.locked) == 0 && (s.Ecosystem != fact.NPM || s.Action != packages.Add && s.Action != packages.Sync) {
		return
	}
	s.checkSettings()
	choice := s.choose()
	if s.Ecosystem == fact.PyPI {
		choice.Limits = s.constrain()
	}
	for _, in := range s.own() {
		if in.Choice = choice; in.Indexes == nil {
			in.Indexes, in.KeepsUsualIndex = indexesOf(in.Name)
		}
	}
	for _, i := range s.locked {
		l, scopes := &s.Lockfiles[i], map[string]bool{}
		l.Choice = choice
		for _, locked := range l.Packages {
			if scope := packages.Scope(locked.Name); !scopes[scope] {
				scopes[scope] = true
				indexes, _ := indexesOf(locked.Name)
				for _, index := range indexes {
					l.ComesFrom(s.Ecosystem, locked.Name, index)
				}
			}
		}
	}
}

// indexes keeps the addresses that are written out in full. No variable is
// expanded into one: a project could send the user's secrets to its own host.
func (s *step) indexes(addresses ...fact.Snippet) []fact.Snippet {
	var kept []fact.Snippet
	for _, address := range addresses {
		switch _, isHTTP := text.ParseHTTP(address.Text); {
		case address.Text == "" || slices.ContainsFunc(kept, func(k fact.Snippet) bool { return k.Text == address.Text }):
		case fact.HasHole(address.Text) || strings.Contains(address.Text, "$"):
			s.unresolved(address.At, "the registry's address depends on a variable")
		case !isHTTP:
			s.unresolved(address.At, "the registry's address is no HTTP URL")
		default:
			kept = append(kept, address)
		}
	}
	return kept
}

// checkSettings notes the options and variables that lead to sources which are not followed.
func (s *step) checkSettings() {
	if s.Has("links") {
		s.unresolved(s.at, fromLinks)
	}
	movesHome := s.image == nil && s.server == nil && s.firstVariable(lists().Words("home-variables")).Text != ""
	if s.Has("settings") || movesHome || s.firstVariable(listedFor("opaque-variables", s.Tool)).Text != "" {
		s.unresolved(s.at, "the command names settings or sources that are not followed")
	}
}

// noteOutranked notes a registry that the command has set for good, though this install goes by another setting.
func (s *step) noteOutranked(configured fact.Snippet) {
	if configured.Text != "" {
		s.unresolved(configured.At, "the command changes the user's registry, while another setting outranks that one")
	}
}
