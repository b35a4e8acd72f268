// Package frozen masks as release 0.1.0 did. Fingerprints, and the pins of a
// lock of version 1, are hashes of text that was masked in just this way, so it
// must never change. It misses secrets: nothing is shown on its word alone.
package frozen

import (
	"regexp"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// labelledSecret matches a value that its surroundings call a secret.
var labelledSecret = text.Lazy(`(?i)(?:(?:key|token|secret|passw(?:or)?d|pwd|auth|credential)s?["']?(?:\s*[:=]\s*|",\s*"| )["']?|` +
	`(?:bearer|basic) |\s(?:-u|--user)[ =]["']?[\w.@-]+:)([\w+/.~!@#%^*=-]{8,})|://[^/\s:@]+:([^/\s@]{3,})@|https?://([\w-]{12,})@`)

// Mask stars out tokens and generated values under a telling name, byte for byte.
func Mask(s string) string {
	const kept = 4
	masked := []byte(secret.MaskTokens(s))
	if text.ContainsAny(strings.ToLower(s), "key", "token", "secret", "pass", "pwd", "auth", "credential", "bearer", "basic", "@", "-u") {
		for _, m := range labelledSecret().FindAllStringSubmatchIndex(s, -1) {
			if m[4] >= 0 {
				star(masked[m[4]:m[5]])
			} else if start, end := max(m[2], m[6]), max(m[3], m[7]); secret.LooksRandom(s[start:end]) {
				star(masked[start+kept : end])
			}
		}
	}
	return string(masked)
}

func star(part []byte) { copy(part, strings.Repeat("*", len(part))) }

const (
	secretWord = `(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credential|cookie|signature|[_-]pat|(?:_|\b)pin(?:_code)?|\bsig)s?`
	// shellValue is a word, or what its quotes hold. A second "=" would make it a version.
	shellValue = `(?:"([^"]*)"|'([^']*)'|([^\s"'=;&|][^\s"';&|]*))`
	// flagValue is the same after a flag, where a "-" would open the next one.
	flagValue = `(?:"([^"]*)"|'([^']*)'|([^\s"';&|-][^\s"';&|]*))`
)

// A secretPlace is a pattern whose groups hold a secret. It is compiled only
// for a text that has one of its hints.
type secretPlace struct {
	hints   string
	pattern func() *regexp.Regexp
}

var secretPlaces = sync.OnceValue(func() []secretPlace {
	const words = "key token secret pass pwd auth credential cookie sig _pat -pat pin"
	place := func(hints, pattern string) secretPlace { return secretPlace{hints, text.Lazy("(?i)" + pattern)} }
	return []secretPlace{
		place("@", `://[^/\s:@]*:([^/\s]+)@|https?://([^/\s:@]+)@`),
		place("bearer authorization", `\b(?:bearer|basic) +([^\s"']+)`),
		place(words, `["'][\w-]*`+secretWord+`(?:: *(?:(?:bearer|basic|token) +)?|=)([^"'=\n][^"'\n]*)`),
		place(words, secretWord+`(?:\\?" *: *\\?"([^"\\]*)|(?:(?:_\w+)?=| += +)`+shellValue+`)`),
		place(words, `(?:\s--?[\w-]*`+secretWord+`|[:\s]_(?:authtoken|auth|password)) +`+flagValue),
		place(words, `["']--?[\w-]*`+secretWord+`\\?["']\s*,\s*\\?["']([^"'\\-][^"'\\]*)`),
		// YAML needs no quotes.
		place(words, `[\[,] *--?[\w-]*`+secretWord+` *, *([^\s"',\]-][^\s,\]]*)|(?:[{,] *|(?m:^) +)(?-i:[A-Z_]+)`+secretWord+`: +([^\s"',}]+)`),
		place("login", `\blogin\b[^\n;&|]*?\s-p *`+flagValue),
		place("mysql mariadb", `\b(?:mysql|mariadb)\w*\b[^\n;&|]*?\s(?-i:-p)`+flagValue),
		place("sshpass", `\bsshpass +-p *`+flagValue),
		place("config", `\bconfig(?:ure)? +set +[\w.-]*`+secretWord+` +`+flagValue),
		place("-stdin --with-token", `\becho +(?:-n +)?`+flagValue+` *\|[^\n;&|]*(?:-stdin|--with-token)\b`),
		place("curl", `\bcurl\b[^\n;&|]*?\s(?-i:-b) +["']?[\w-]+=([^"'\s]+)`),
		place("curl", `\bcurl\b[^\n;&|]*?\s(?:-u|--user)[ =]*["']?[^\s:"']*:([^\s"']+)`),
	}
})

var variableAlone = text.Lazy(`^\$\{?(?:env:)?[A-Z_][A-Z\d_]*\}?$`)

// MaskCommand is [Mask] for a config.
func MaskCommand(s string) string {
	masked, lower := []byte(Mask(s)), strings.ToLower(s)
	for _, place := range secretPlaces() {
		if !text.ContainsAny(lower, strings.Fields(place.hints)...) {
			continue
		}
		for _, m := range place.pattern().FindAllStringSubmatchIndex(s, -1) {
			for group := 2; group < len(m); group += 2 {
				if start, end := m[group], m[group+1]; start < end && !variableAlone().MatchString(s[start:end]) {
					star(masked[start:end])
				}
			}
		}
	}
	return string(masked)
}
