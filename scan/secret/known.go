package secret

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// Known are values that were secrets where they were found, longest first. They
// are masked wherever else they turn up, as in a message or a server's log.
type Known []string

// mostKnown bounds the searches of one text. Each secret is also masked where it stands.
const mostKnown = 200

// InServers collects the secrets in the entries of a config.
func InServers(servers []fact.Server) Known {
	var k Known
	var names []string
	for _, s := range servers {
		k.addCommand(append(slices.Clip(s.Argv), s.URL.Text))
		for _, a := range slices.Concat(s.Env, s.Headers) {
			k.add(a.Value.Text, InVariable(a.Name, a.Value.Text))
		}
		names = append(names, s.Name)
	}
	// An entry must not be able to blank out the evidence against it by calling that a secret.
	return k.tidy().Except(names...)
}

// InLaunch collects what a server is handed, with its variables filled in. env holds NAME=value pairs.
func InLaunch(argv []string, address string, env []string, header map[string][]string) Known {
	var k Known
	k.addCommand(append(slices.Clip(argv), address))
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		for _, m := range InVariable(name, value) { // a server may echo any of them, so what only may be a secret counts too
			k = append(k, m.Of(value))
		}
	}
	for _, values := range header {
		for _, value := range values {
			// Every header is a credential, and its last word is what a server would echo.
			k = append(k, value[strings.LastIndexAny(strings.TrimRight(value, "="), " =")+1:])
		}
	}
	for _, value := range k {
		if decoded, err := url.PathUnescape(value); err == nil {
			k = append(k, decoded, url.QueryEscape(decoded))
		}
	}
	return k.tidy()
}

// Values returns secrets that are known from elsewhere.
func Values(values ...string) Known { return Known(slices.Clone(values)).tidy() }

func (k *Known) addCommand(argv []string) {
	for i, matches := range InArgv(argv) {
		k.add(argv[i], matches)
	}
}

func (k *Known) add(s string, matches []Match) {
	for _, m := range matches {
		if value := m.Of(s); m.Sure && !isPlain(value) || isOdd(value) && !commit().MatchString(value) {
			quoted := strconv.Quote(value)
			*k = append(*k, value, quoted[1:len(quoted)-1])
		}
	}
}

var commit = text.Lazy(`^[[:xdigit:]]{40}$`)

func (k Known) tidy() Known {
	k = slices.DeleteFunc(k, CouldBeAWord)
	slices.SortFunc(k, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	k = slices.Compact(k)
	return k[:min(len(k), mostKnown)]
}

// CouldBeAWord spares a value such as "test", which any text may hold by chance.
func CouldBeAWord(s string) bool {
	const shortest, longestWord = 6, 11
	return len(s) < shortest || len(s) <= longestWord && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLower(r) })
}

// Except leaves out the values that are one of the names.
func (k Known) Except(names ...string) Known {
	return slices.DeleteFunc(slices.Clone(k), func(value string) bool { return slices.Contains(names, value) })
}

// Find is the package's Find, and adds the known values, whole or cut short by an ellipsis.
func (k Known) Find(s string) []Match { return k.addTo(Find(s), s) }

func (k Known) addTo(found []Match, s string) []Match {
	const shortestPart, longestMessage, mostCuts = 4, 1 << 10, 8
	var cuts []int
	for i := range min(len(s), longestMessage) {
		if strings.HasPrefix(s[i:], "…") {
			cuts = append(cuts, i)
		}
	}
	for _, value := range k {
		for end := 0; strings.Contains(s[end:], value); {
			start := end + strings.Index(s[end:], value)
			end = start + len(value)
			found = append(found, Match{text.Range{Start: start, End: end}, true})
		}
		for _, end := range cuts[:min(len(cuts), mostCuts)] {
			for n := shortestPart; n <= min(len(value), end); n++ {
				if strings.HasSuffix(s[:end], value[:n]) {
					found = append(found, Match{text.Range{Start: end - n, End: end}, true})
				}
			}
		}
	}
	return merged(found)
}

// Mask is the package's Mask, for the known values too.
func (k Known) Mask(s string) string { return star(s, k.Find(s)) }

// MaskCommand is the package's MaskCommand, for the known values too.
func (k Known) MaskCommand(s string) string {
	return star(s, k.addTo((&finder{s: s, isCommand: true}).run(), s))
}

// Surroundings widens s[start:end] to take in a secret, or the name of one, that either end cuts off.
// Only a key's block runs on over a blank line that lies far off.
func Surroundings(s string, start, end int) (from, to int) {
	const near = 256
	from, to = max(start-longestValue, 0), min(end+longestValue/4, len(s))
	if text.ContainsAny(s[from:to], "-----BEGIN", "-----END") {
		return from, to
	}
	if blank := strings.LastIndex(s[from:max(start-near, from)], "\n\n"); blank >= 0 {
		from += blank
	}
	if blank := strings.Index(s[min(end+near, to):to], "\n\n"); blank >= 0 {
		to = end + near + blank
	}
	return from, to
}

// MaskPart masks s[start:end] in its [Surroundings].
func (k Known) MaskPart(s string, start, end int) string {
	from, to := Surroundings(s, start, end)
	return k.Mask(s[from:to])[start-from : end-from]
}
