// Package secret finds the credentials in a text, and masks them.
package secret

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed secrets.txt
var secretsText string

type tokenShape struct {
	prefix, kind string
	rest         func() *regexp.Regexp
}

var secretShapes = sync.OnceValues(func() (shapes []tokenShape, placeholders []string) {
	t := table.Parse(secretsText)
	for _, row := range t.Rows("tokens") {
		shapes = append(shapes, tokenShape{row[0], strings.Join(row[2:], " "), text.Lazy("^" + row[1])})
	}
	return shapes, t.Words("placeholders")
})

// Literals are the literals of [text.TopicSecret].
func Literals() []string {
	shapes, _ := secretShapes()
	var literals []string
	for _, shape := range shapes {
		literals = append(literals, shape.prefix+"*")
	}
	return literals
}

// At returns the kind and the length of the secret that opens s. The
// length is 0 if there is none, or only a placeholder.
func At(s string) (kind string, length int) {
	const longestToken = 512
	shapes, placeholders := secretShapes()
	for _, shape := range shapes {
		rest, ok := strings.CutPrefix(s[:min(len(s), longestToken)], shape.prefix)
		if !ok {
			continue
		}
		if body := shape.rest().FindString(rest); isVaried(body) && !text.ContainsAny(strings.ToLower(body), placeholders...) {
			return shape.kind, len(shape.prefix) + len(body)
		}
	}
	return "", 0
}

func isVaried(s string) bool {
	const fewestDistinct = 10
	distinct := map[rune]bool{}
	for _, r := range s {
		distinct[r] = true
	}
	return len(distinct) >= fewestDistinct
}

// labelledSecret matches a value that its surroundings call a secret.
var labelledSecret = text.Lazy(`(?i)(?:(?:key|token|secret|passw(?:or)?d|pwd|auth|credential)s?["']?(?:\s*[:=]\s*|",\s*"| )["']?|` +
	`(?:bearer|basic) |\s(?:-u|--user)[ =]["']?[\w.@-]+:)([\w+/.~!@#%^*=-]{8,})|://[^/\s:@]+:([^/\s@]{3,})@|https?://([\w-]{12,})@`)

// keyLines matches the lines of base64 that follow a private key's first.
var keyLines = text.Lazy(`^(?:(?:\s|\\[rn])+[A-Za-z0-9+/=]+)*`)

// Mask replaces the secrets in s with stars, byte for byte, so that offsets
// hold. The first few characters of a token stay, to tell which one it is.
func Mask(s string) string {
	const kept = 4
	masked := []byte(s)
	star := func(start, end int) {
		for i := start; i < end; i++ {
			masked[i] = '*'
		}
	}
	shapes, _ := secretShapes()
	for _, shape := range shapes {
		for next := 0; ; {
			i := strings.Index(s[next:], shape.prefix)
			if i < 0 {
				break
			}
			next += i + len(shape.prefix)
			body := shape.rest().FindString(s[next:])
			start := next
			next += len(body)
			// A private key keeps its header, and goes on for many lines.
			if header, _, isKey := strings.Cut(body, " KEY-----"); isKey {
				start += len(header) + len(" KEY-----")
				next += len(keyLines().FindString(s[next:]))
			}
			star(start, next)
		}
	}
	if text.ContainsAny(strings.ToLower(s), "key", "token", "secret", "pass", "pwd", "auth", "credential", "bearer", "basic", "@", "-u") {
		for _, m := range labelledSecret().FindAllStringSubmatchIndex(s, -1) {
			if m[4] >= 0 {
				star(m[4], m[5])
			} else if start, end := max(m[2], m[6]), max(m[3], m[7]); LooksRandom(s[start:end]) {
				star(start+kept, end)
			}
		}
	}
	return string(masked)
}

// LooksRandom tells a generated value from a word or a variable's name.
func LooksRandom(s string) bool {
	return strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter) &&
		strings.Count(s, ".")+strings.Count(s, "/") <= len(s)/16
}
