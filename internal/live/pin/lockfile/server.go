package lockfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/secret"
)

// A Server is one pin.
type Server struct {
	ID
	// Version is set for a pin that is still as an earlier version of the lock wrote it.
	Version int `json:"version,omitempty"`
	Launch
	Instructions string `json:"instructions,omitempty"`
	// Tools and Prompts are sorted by name, which may repeat.
	Tools   []Definition `json:"tools"`
	Prompts []Definition `json:"prompts"`

	secrets Secrets
}

// A Definition is a tool or a prompt, whole and in canonical form.
type Definition struct {
	Name string          `json:"name"`
	Hash string          `json:"hash"`
	JSON json.RawMessage `json:"definition"`
}

// Status is how a served definition compares with a pin.
type Status uint8

// The statuses. The zero value is not Same, so that a mistake lets nothing through.
const (
	New Status = iota
	Changed
	Same
)

var errNoName = errors.New("it has no name")

// Record pins a catalog's instructions, tools and prompts, with no launch and
// without the secrets, which a server that was handed them may echo.
func (secrets Secrets) Record(c *fact.Catalog) (*Server, error) {
	s := &Server{secrets: secrets}
	s.Instructions = s.scrubber("")(c.Instructions)
	byKind := map[fact.DefinitionKind][]Definition{fact.Tool: {}, fact.Prompt: {}}
	for _, e := range c.Entries {
		if definitions, isPinned := byKind[e.Kind]; isPinned {
			d, err := s.asPinned(e)
			if err != nil {
				return nil, fmt.Errorf("%s %q: %w", e.Kind, secret.Mask(secrets.Hide(e.Name)), err)
			}
			byKind[e.Kind] = append(definitions, d)
		}
	}
	s.Tools, s.Prompts = sorted(byKind[fact.Tool]), sorted(byKind[fact.Prompt])
	return s, nil
}

func sorted(definitions []Definition) []Definition {
	slices.SortFunc(definitions, byName)
	return slices.CompactFunc(definitions, func(a, b Definition) bool { return a.Hash == b.Hash })
}

func (s *Server) scrubber(name string) func(string) string {
	if s.Version == version1 {
		return s.secrets.v1.scrub
	}
	return s.secrets.scrubber(name)
}

// asPinned gives a served definition as the pin would hold it. It is put in order first, since a scrubber counts.
func (s *Server) asPinned(e fact.Entry) (Definition, error) {
	d, err := define(e.JSON)
	if err != nil {
		return d, err
	}
	if scrubbed := mapStrings(d.JSON, s.scrubber(s.secrets.Hide(d.Name))); !bytes.Equal(scrubbed, d.JSON) {
		return define(scrubbed)
	}
	return d, nil
}

func define(raw json.RawMessage) (Definition, error) {
	const deepest = 100 // with the lock around it, it must still be readable
	if fingerprints.Depth(raw) > deepest {
		return Definition{}, fmt.Errorf("it is nested more than %d deep", deepest)
	}
	canonical, err := fingerprints.Canonical(raw)
	if err != nil {
		return Definition{}, err
	}
	var members rawjson.Object
	d := Definition{Hash: fingerprints.Hash(canonical), JSON: canonical}
	if json.Unmarshal(canonical, &members) != nil || json.Unmarshal(members["name"], &d.Name) != nil {
		return Definition{}, errNoName
	}
	return d, nil
}

// Knowing returns the pin, for comparing with a server that was handed the
// secrets. Without them, a definition that echoes one counts as changed.
func (s *Server) Knowing(secrets Secrets) *Server {
	knowing := *s
	knowing.secrets = secrets
	return &knowing
}

// Definitions returns the pinned tools or prompts.
func (s *Server) Definitions(kind fact.DefinitionKind) []Definition {
	return map[fact.DefinitionKind][]Definition{fact.Tool: s.Tools, fact.Prompt: s.Prompts}[kind]
}

// Compare looks up a served tool or prompt. Key order and white space in the JSON are no change.
func (s *Server) Compare(e fact.Entry) Status {
	served, err := s.asPinned(e)
	if err != nil {
		served.Name = e.Name
	}
	pinned := s.Definitions(e.Kind)
	if _, same := slices.BinarySearchFunc(pinned, served, byName); same {
		return Same
	}
	if _, known := slices.BinarySearchFunc(pinned, served.Name, func(d Definition, name string) int { return strings.Compare(d.Name, name) }); known {
		return Changed
	}
	return New
}

// HasInstructions reports whether served instructions are the pinned ones.
func (s *Server) HasInstructions(text string) bool { return s.scrubber("")(text) == s.Instructions }
