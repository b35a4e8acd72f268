package planner

import (
	"strings"

	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

var skillSource = text.Lazy(`^(\w[\w.-]*/[\w.-]+)(?:/([^@#]+))?(?:#([^@]+))?(?:@.*)?$`)

// skills reads "skills add", which installs the skills of a git repository.
func (s *step) skills() {
	if len(s.Operands) == 0 {
		return
	}
	word := s.word(s.Operands[0])
	address := strings.TrimPrefix(word.Text, "github.com/")
	if m := skillSource().FindStringSubmatch(address); m != nil {
		address = strings.TrimRight("https://github.com/"+m[1]+"#"+m[3]+":"+m[2], "#:")
	}
	if _, isGit, err := gitrepo.Parse(address); !isGit || err != nil || fact.HasHole(address) {
		s.unresolved(word.At, "the skills do not come from a git repository that is named in full")
		return
	}
	q := packages.Remote(address)
	q.Use, q.At = fact.Installed, word.At
	s.add(Install{Requirement: q})
}
