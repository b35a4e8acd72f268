package secret

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed tokens.txt
var tokensText string

type tokenShape struct {
	prefix, kind string
	rest         func() *regexp.Regexp
}

var secretShapes = sync.OnceValues(func() (shapes []tokenShape, placeholders []string) {
	t := table.Parse(tokensText)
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

// keyLines matches the lines of base64 that follow a private key's first.
var keyLines = text.Lazy(`^(?:(?:\s|\\[rn])+[A-Za-z0-9+/=]+)*`)

// MaskTokens masks only the tokens that COMMITTED-SECRET knows. Each keeps its prefix, to tell which one it is.
func MaskTokens(s string) string { return star(s, tokensIn(s)) }

func tokensIn(s string) (found []Match) {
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
			if start < next {
				found = append(found, Match{text.Range{Start: start, End: next}, true})
			}
		}
	}
	return found
}

var (
	signedToken = text.Lazy(`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)
	// keyEnd matches a private key from its footer, for a text that lacks the header.
	keyEnd = text.Lazy(`((?:[A-Za-z0-9+/]{40,}(?:\s|\\[rn])+)*[A-Za-z0-9+/=]+)(?:\s|\\[rn])*-----END [A-Z ]*PRIVATE KEY`)
)

// shapes finds what is a secret wherever it stands.
func (f *finder) shapes() {
	for _, m := range tokensIn(f.s) {
		if strings.ContainsAny(m.Of(f.s), " \n") {
			f.keyBody(m.Range)
		} else {
			f.found = append(f.found, m)
		}
	}
	if strings.Contains(f.s, "eyJ") {
		for _, m := range signedToken().FindAllStringIndex(f.s, -1) {
			f.add(m[0], m[1], true)
		}
	}
	if strings.Contains(f.s, "-----END ") {
		for _, m := range keyEnd().FindAllStringSubmatchIndex(f.s, -1) {
			f.add(m[2], m[3], true)
		}
	}
}

// keyBody spares the words of a sentence that follows a key's lines.
func (f *finder) keyBody(body text.Range) {
	at := body.Start
	for word := range strings.FieldsSeq(body.Of(f.s)) {
		at += strings.Index(f.s[at:], word)
		if !plainWord().MatchString(word) {
			f.add(at, at+len(word), true)
		}
		at += len(word)
	}
}
