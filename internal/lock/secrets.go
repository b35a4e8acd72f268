package lock

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// Secrets are the credentials that a server was handed, longest first.
type Secrets []string

// SecretsOf finds the credentials in a launch whose variables have been
// expanded. env holds NAME=value pairs.
func SecretsOf(argv []string, address string, env []string, header map[string][]string) Secrets {
	var r redactor
	r.argv(argv)
	r.text(address)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		// A server may echo any of them, so what only might be a secret counts too.
		const shortestToken = 12
		r.variable(name, value)
		if len(value) >= shortestToken && secret.LooksRandom(value) && !place().MatchString(value) {
			r.found = append(r.found, value)
		}
	}
	for _, values := range header {
		for _, value := range values {
			r.header(value)
		}
	}
	for _, secret := range r.found {
		if decoded, err := url.PathUnescape(secret); err == nil {
			r.found = append(r.found, decoded, url.QueryEscape(decoded))
		}
	}
	return r.found.tidy()
}

// WrittenIn finds what a lockfile would leave out of the servers' entries, and is or may be a credential.
func WrittenIn(servers []fact.Server) Secrets {
	var r redactor
	for _, s := range servers {
		r.launch(s)
	}
	// A phrase, a host or a commit may be the very evidence, which an entry must not be able to blank out.
	const most = 200
	secrets := slices.DeleteFunc(append(r.found, r.doubted...), func(s string) bool { return notASecret().MatchString(s) }).tidy()
	return secrets[:min(len(secrets), most)]
}

var notASecret = text.Lazy(`[\s$]|\[s|://|^[\w.-]+\.[a-z]+$|^[\d.]+\.\d+$|^[[:xdigit:]]{40}$`)

// Star overwrites the secrets in a text for a reader, character for character.
// The text may be an excerpt, which ends in the middle of one.
func (secrets Secrets) Star(s string) string {
	const shortestPart = 6
	stars := func(part string) string { return strings.Repeat("*", utf8.RuneCountInString(part)) }
	for _, secret := range secrets {
		s = strings.ReplaceAll(s, secret, stars(secret))
		for n := min(len(secret), len(s)); n >= shortestPart; n-- {
			if rest, ok := strings.CutSuffix(s, secret[:n]); ok {
				s = rest + stars(secret[:n])
			} else if rest, ok := strings.CutPrefix(s, secret[len(secret)-n:]); ok {
				s = stars(secret[len(secret)-n:]) + rest
			}
		}
	}
	return s
}

func (secrets Secrets) tidy() Secrets {
	secrets = slices.DeleteFunc(secrets, couldBeAWord)
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

// couldBeAWord spares a value such as "test", which a description may hold by chance.
func couldBeAWord(s string) bool {
	const shortest, longestWord = 6, 11
	return len(s) < shortest || len(s) <= longestWord && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLower(r) })
}

// Hide takes the secrets out of a text. One of several words becomes a digest,
// or a config could hand a server a new sentence as if it were a new key.
func (secrets Secrets) Hide(s string) string {
	for _, secret := range secrets {
		if strings.Contains(secret, " ") {
			s = strings.ReplaceAll(s, secret, digest(secret))
		}
		s = strings.ReplaceAll(s, secret, secretMark)
	}
	return s
}

// HideIn returns a catalog with the secrets taken out.
func (secrets Secrets) HideIn(c *fact.Catalog) *fact.Catalog {
	hidden := &fact.Catalog{Name: secrets.Hide(c.Name), Version: secrets.Hide(c.Version), Instructions: secrets.Hide(c.Instructions)}
	for _, e := range c.Entries {
		hidden.Entries = append(hidden.Entries, fact.Entry{Kind: e.Kind, Name: secrets.Hide(e.Name), JSON: mapStrings(e.JSON, secrets.Hide)})
	}
	return hidden
}

// scrub also turns any other token into a digest. It cannot become a secretMark:
// a server must not be able to make a gap that it can later fill.
func (secrets Secrets) scrub(s string) string { return replaceTokens(secrets.Hide(s), digest) }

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
