package lockfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// Secrets are the credentials that a server was handed, and may echo.
type Secrets struct {
	known secret.Known
	v1    secretsV1
}

// SecretsOf finds the credentials in a launch whose variables have been
// expanded. env holds NAME=value pairs.
func SecretsOf(argv []string, address string, env []string, header map[string][]string) Secrets {
	return Secrets{secret.InLaunch(argv, address, env, header), secretsV1Of(argv, address, env, header)}
}

// Hide takes the secrets out of a text. One of several words becomes a digest,
// or a config could hand a server a new sentence as if it were a new key.
func (secrets Secrets) Hide(s string) string {
	for _, value := range secrets.known {
		if strings.Contains(value, " ") && strings.Contains(s, value) {
			s = strings.ReplaceAll(s, value, digest("", value))
		}
		s = strings.ReplaceAll(s, value, secretMark)
	}
	return s
}

// scrubber returns what cleans the strings of one definition. It also turns any other secret into a
// digest. That cannot be a secretMark: a server must not be able to make a gap that it can later fill.
func (secrets Secrets) scrubber(name string) func(string) string {
	// The slow digest is for what is short enough to guess, and a server can order only so many.
	const unguessable, mostSlow = 24, 4
	slow := map[string]bool{}
	return func(s string) string {
		s = secrets.Hide(s)
		return replace(s, slices.DeleteFunc(secret.Find(s), func(m secret.Match) bool { return !m.Sure }), func(m secret.Match) string {
			if value := m.Of(s); slow[value] || len(value) < unguessable && len(slow) < mostSlow {
				slow[value] = true
				return digest(name, value)
			}
			return sha256Mark(m.Of(s))
		})
	}
}

// HideIn returns a catalog with the secrets taken out.
func (secrets Secrets) HideIn(c *fact.Catalog) *fact.Catalog {
	hidden := &fact.Catalog{Name: secrets.Hide(c.Name), Version: secrets.Hide(c.Version), Instructions: secrets.Hide(c.Instructions)}
	for _, e := range c.Entries {
		hidden.Entries = append(hidden.Entries, fact.Entry{Kind: e.Kind, Name: secrets.Hide(e.Name), JSON: mapStrings(e.JSON, secrets.Hide)})
	}
	return hidden
}

var jsonString = text.Lazy(`"(?:[^"\\]|\\.)*"`)

// mapStrings changes each string of a JSON value, however it is escaped.
func mapStrings(raw json.RawMessage, change func(string) string) json.RawMessage {
	return jsonString().ReplaceAllFunc(raw, func(literal []byte) []byte {
		var s string
		if json.Unmarshal(literal, &s) == nil {
			if changed := change(s); changed != s {
				literal, _ = json.Marshal(changed) // a string always encodes
			}
		}
		return literal
	})
}
