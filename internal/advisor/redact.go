package advisor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// masked is text that may leave the machine. Only a redactor makes it, and what
// is sent holds a target's text in no other type.
type masked string

// A redactor masks more than a report does, since what is sent goes to a third party.
type redactor struct {
	// keys are the advisor's own, which need have no known shape.
	keys []string
}

var (
	// secretValue's groups match what secret.MaskCommand does not know for a secret: a
	// setting of a document, a header, a signed token and the last line of a private key.
	// A value that opens with one of $<{ is a reference or a placeholder.
	secretValue = text.Lazy(`(?i:(?:pass(?:word|wd|phrase)|[_-]pass|\bpw|pwd|session|\w[_-]?key|token|secret|credential|cookie)s?(?:[_-]\w+)*` +
		`["']?[ \t]*(?::=?|=>?)|authorization: *\w+)[ \t]*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'$<{=][^\s"']{3,}))|` +
		`(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)|([A-Za-z0-9+/=]+)(?:\s|\\[rn])*-----END [A-Z ]*PRIVATE KEY`)
	// secretArgument's groups match one that follows its flag in a list of arguments, as in
	// a client's config, and a database client's password, which is joined to its flag.
	secretArgument = text.Lazy(`(?i)["']--?[\w-]*(?:pass(?:word|wd)?|key|token|secret|auth)["']\s*,\s*["']([^"'\n]+)|\b(?:mysql|mariadb)\w* (?:[^\n;|&]* )?-p(\S+)`)
	// encodedRun finds the lines of a private key wherever its header is, and tokens of no known shape.
	encodedRun = text.Lazy(`[A-Za-z0-9+/]{40,}`)
	starRun    = text.Lazy(`\*+`)
	word       = text.Lazy(`\S+`)
	plainWord  = text.Lazy(`^\pL?[\p{Ll}\p{Lo}']{0,16}\pP?$`)
)

// mask works byte for byte, so that an offset in the result is one in s.
func (r redactor) mask(s string) masked {
	s = r.hideKeys(s)
	out := []byte(s)
	for _, secret := range secretsIn(s) {
		// A passphrase is a few words. More is a sentence, dressed as a secret to keep it from the model.
		const mostWords = 5
		words := word().FindAllStringIndex(secret.Of(s), -1)
		for _, w := range words {
			if bytes := out[secret.Start+w[0] : secret.Start+w[1]]; len(words) <= mostWords || !plainWord().Match(bytes) {
				copy(bytes, strings.Repeat("*", len(bytes)))
			}
		}
	}
	for i, c := range string(out) {
		if fact.IsHole(c) {
			copy(out[i:], "[..]") // as long as a hole
		}
	}
	return masked(out)
}

func secretsIn(s string) (all []text.Range) {
	for _, m := range starRun().FindAllStringIndex(secret.MaskCommand(s), -1) {
		all = append(all, text.Range{Start: m[0], End: m[1]})
	}
	for _, m := range append(secretValue().FindAllStringSubmatchIndex(s, -1), secretArgument().FindAllStringSubmatchIndex(s, -1)...) {
		for group := range slices.Chunk(m[2:], 2) {
			if group[0] >= 0 {
				all = append(all, text.Range{Start: group[0], End: group[1]})
			}
		}
	}
	for _, m := range encodedRun().FindAllStringIndex(s, -1) {
		if run := s[m[0]:m[1]]; strings.ContainsFunc(run, unicode.IsUpper) && strings.ContainsFunc(run, unicode.IsDigit) {
			all = append(all, text.Range{Start: m[0], End: m[1]})
		}
	}
	return all
}

// maskPart masks s[start:end], and looks beyond it for a secret that either end cuts.
func (r redactor) maskPart(s string, start, end int) masked {
	const margin = 4 << 10
	from := max(start-margin, 0)
	return r.mask(s[from:min(end+margin, len(s))])[start-from : end-from]
}

func (r redactor) hideKeys(s string) string {
	// A shorter key is the stand-in that a local server asks for, and likely a word.
	const shortestKey = 8
	for _, key := range r.keys {
		if len(key) >= shortestKey {
			s = strings.ReplaceAll(s, key, strings.Repeat("*", len(key)))
		}
	}
	return s
}

// tidy makes a short line, with no secret in it, of what a server or a model said.
func (r redactor) tidy(s string) string {
	const longest = 400
	return text.Clip(text.Squeeze(secret.Mask(r.hideKeys(s))), longest)
}
