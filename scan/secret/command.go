package secret

import (
	"regexp"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/text"
)

const (
	secretWord = `(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credential|cookie|signature|[_-]pat|(?:_|\b)pin(?:_code)?|\bsig)s?`
	// shellValue is a word, or what its quotes hold. A second "=" would make it a version.
	shellValue = `(?:"([^"]*)"|'([^']*)'|([^\s"'=;&|][^\s"';&|]*))`
	// flagValue is the same after a flag, where a "-" would open the next one.
	flagValue = `(?:"([^"]*)"|'([^']*)'|([^\s"';&|-][^\s"';&|]*))`
)

// A secretPlace is a pattern whose groups hold a secret. It is compiled only
// for a command that has one of its hints, since a hook masks every command.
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

// MaskCommand is [Mask] for a command line, where a short or plain value is a
// secret too if it is a URL's login, or a flag, a variable or a header calls it
// one. The name of a variable that holds the secret stays.
func MaskCommand(s string) string {
	masked, lower := []byte(Mask(s)), strings.ToLower(s)
	for _, place := range secretPlaces() {
		if !text.ContainsAny(lower, strings.Fields(place.hints)...) {
			continue
		}
		for _, m := range place.pattern().FindAllStringSubmatchIndex(s, -1) {
			for group := 2; group < len(m); group += 2 {
				if start, end := m[group], m[group+1]; start < end && !variableAlone().MatchString(s[start:end]) {
					copy(masked[start:end], strings.Repeat("*", end-start))
				}
			}
		}
	}
	return string(masked)
}

// Holds reports whether s surely holds a secret.
func Holds(s string) bool { return MaskCommand(s) != s }
