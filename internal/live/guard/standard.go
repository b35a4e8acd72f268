package guard

import (
	"crypto/sha256"
	"slices"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// An objection says why something is kept from the client, in none of the server's words. It is empty if there is none.
type objection string

const (
	malformed           objection = "its definition is malformed, or can be read in two ways"
	changedSincePin     objection = "it has changed since it was pinned; vetgate check shows how"
	newSincePin         objection = "it is new since the server was pinned; vetgate check shows it"
	changedSinceFirst   objection = "it has changed since the server first gave it"
	newSinceFirst       objection = "it is new since the server's first list"
	tooManyForFirstList objection = "the server's first list has too many entries"
)

// A Standard is what a server is held to: the rules, and its pin or else what it served first.
type Standard struct {
	name   string
	pin    *lockfile.Server
	vetter vet.Vetter

	// first has the form in which each name first passed the rules.
	first map[entryKey]digest
	// settled has the kinds of which there has been a whole list.
	settled map[fact.DefinitionKind]bool
	// judged spares the work on an entry that is served again.
	judged map[entryKey]objection
}

// An entryKey has the digest of an entry's name, or of its whole text.
type entryKey struct {
	kind fact.DefinitionKind
	digest
}

// NewStandard takes the name that the policy's waivers know the server by, and its pin or nil.
func NewStandard(name string, pin *lockfile.Server, vetter vet.Vetter) *Standard {
	return &Standard{name, pin, vetter, map[entryKey]digest{}, map[fact.DefinitionKind]bool{}, map[entryKey]objection{}}
}

func (s *Standard) settle(kind fact.DefinitionKind) { s.settled[kind] = true }

// objectionTo may remember its answer, since what is pinned or seen first never changes.
func (s *Standard) objectionTo(kind fact.DefinitionKind, v jsonrpc.Value) objection {
	key := entryKey{kind, sha256.Sum256(v)}
	o, isKnown := s.judged[key]
	if !isKnown {
		if len(s.judged) >= 2*mostEntries {
			clear(s.judged)
		}
		o = s.judge(kind, v)
		s.judged[key] = o
	}
	return o
}

func (s *Standard) judge(kind fact.DefinitionKind, v jsonrpc.Value) objection {
	entry := fact.Entry{Kind: kind, Name: nameOf(v), JSON: []byte(v)}
	members, ambiguity := v.Pick("name")
	canonical, err := fingerprints.Canonical(entry.JSON)
	if ambiguity != nil || err != nil || !members["name"].IsString() {
		return malformed
	}
	if s.pin != nil {
		switch s.pin.Compare(entry) {
		case lockfile.New:
			return newSincePin
		case lockfile.Changed:
			return changedSincePin
		}
	}
	// A pin is no excuse: the lock may be someone else's, or older than a rule.
	if o := s.poisonIn(&fact.Catalog{Entries: []fact.Entry{entry}}); o != "" || s.pin != nil {
		return o
	}
	return s.compareWithFirst(kind, entry.Name, string(canonical))
}

func (s *Standard) objectionToInstructions(v jsonrpc.Value) objection {
	instructions := v.Text()
	switch {
	case v.IsGiven() && !v.IsString():
		return malformed
	case instructions == "":
		return ""
	case s.pin != nil && !s.pin.HasInstructions(instructions):
		return changedSincePin
	}
	if o := s.poisonIn(&fact.Catalog{Instructions: instructions}); o != "" || s.pin != nil {
		return o
	}
	return s.compareWithFirst(fact.Instructions, "", instructions)
}

func (s *Standard) compareWithFirst(kind fact.DefinitionKind, name, form string) objection {
	key := entryKey{kind, digestOf(name)}
	switch first, isSeen := s.first[key]; {
	case isSeen && first != digestOf(form):
		return changedSinceFirst
	case isSeen:
	case s.settled[kind]:
		return newSinceFirst
	case len(s.first) > 2*mostEntries:
		return tooManyForFirstList
	default:
		s.first[key] = digestOf(form)
	}
	return ""
}

// poisonIn objects to what the rules could not read, too.
func (s *Standard) poisonIn(c *fact.Catalog) objection {
	report := s.vetter.Judge(vet.Subject{Known: finding.Target{Source: s.name, Name: s.name}}, s.vetter.ServedFacts(s.name, c))
	i := slices.IndexFunc(report.Findings, func(f finding.Finding) bool {
		return f.Waiver == nil && (f.Severity >= finding.High || f.Severity == finding.Medium && f.Category == finding.CategoryCoverage)
	})
	if i < 0 {
		return ""
	}
	return objection("it fails the rule " + report.Findings[i].Rule + "; vetgate probe shows where")
}
