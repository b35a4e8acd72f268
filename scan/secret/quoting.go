package secret

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// A text may start inside a string, and hold one language inside another. So
// nothing here pairs quotes from the start: a value is read from where it opens.

const (
	// wordQuote encloses each word of a command that is already split.
	wordQuote = '\x00'
	// longestValue bounds each look ahead, which keeps the work in step with the text.
	longestValue = 4 << 10
)

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == wordQuote }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// at is the byte at i, and a line end outside the text.
func (f *finder) at(i int) byte {
	if i < 0 || i >= len(f.s) {
		return '\n'
	}
	return f.s[i]
}

// skip returns the first offset from i that holds none of the bytes.
func (f *finder) skip(i int, bytes string) int {
	for i < len(f.s) && strings.IndexByte(bytes, f.s[i]) >= 0 {
		i++
	}
	return i
}

// until returns the first offset from i that holds one of the bytes, within a value's length.
func (f *finder) until(i int, bytes string) int {
	end := f.horizon(i)
	if n := strings.IndexAny(f.s[min(i, end):end], bytes); n >= 0 {
		end = i + n
	}
	f.lookedAhead += end - i
	return end
}

// horizon is how far a value that starts at i may run. It draws near in a text
// that is made to be read over and over, as key=key=key=… is.
func (f *finder) horizon(i int) int {
	const rereadings, shortValue = 32, 64
	if f.lookedAhead > rereadings*(len(f.s)+longestValue) {
		return min(i+shortValue, len(f.s))
	}
	return min(i+longestValue, len(f.s))
}

// quoteAt returns the quote that stands at i, with the backslashes of the strings around it.
func (f *finder) quoteAt(i int) string {
	const mostBackslashes = 15
	end := i
	for f.at(end) == '\\' && end-i < mostBackslashes {
		end++
	}
	if isQuote(f.at(end)) {
		return f.s[i : end+1]
	}
	return ""
}

// quoteBefore is quoteAt for one that ends at i.
func (f *finder) quoteBefore(i int) string {
	if !isQuote(f.at(i - 1)) {
		return ""
	}
	return f.s[len(strings.TrimRight(f.s[:i-1], `\`)):i]
}

// closing returns where the string that runs through i ends: at its quote, or with the line if it was cut.
func (f *finder) closing(i int, quote string) int {
	if quote == string(wordQuote) {
		return f.until(i, quote)
	}
	start := i
	defer func() { f.lookedAhead += i - start }()
	for end := f.horizon(i); i < end && f.s[i] != '\n' && f.s[i] != wordQuote; i++ {
		rest := f.s[i:end]
		// The ways to write a quote within single quotes.
		for _, within := range []string{`'\''`, `'"'"'`, `''`} {
			if quote == "'" && strings.HasPrefix(rest, within) {
				i, rest = i+len(within)-1, ""
			}
		}
		if strings.HasPrefix(rest, quote) {
			return i
		}
		if strings.HasPrefix(rest, `\`) && i+1 < end {
			i++
		}
	}
	return i
}

// A value is the text of a word or a string, without its quotes.
type value struct {
	text.Range
	quote string
}

// after is the offset that follows the value and its quote.
func (v value) after() int { return v.End + len(v.quote) }

// valueAt reads a string, or else a word that ends at white space, a quote or one of the stops.
func (f *finder) valueAt(i int, stops string) value {
	if f.at(i) == '$' && f.at(i+1) == '\'' {
		i++
	}
	if quote := f.quoteAt(i); quote != "" {
		return value{text.Range{Start: i + len(quote), End: f.closing(i+len(quote), quote)}, quote}
	}
	i = min(i, len(f.s))
	end := i
	for limit := f.horizon(i); end < limit; end++ {
		switch c, next := f.s[end], f.at(end+1); {
		case c == '$' && (next == '{' || next == '('):
			end = f.until(end, "})\n\x00")
			if end = f.skip(end, "})") - 1; end >= limit {
				return value{Range: text.Range{Start: i, End: end + 1}}
			}
		case c == '\\' && strings.IndexByte(" ;&|<>()$!#", next) >= 0:
			end++
		case isSpace(c), c == '`', strings.IndexByte(stops, c) >= 0, c == '\\' && (next == 'n' || next == '\n' || next == '\\'), f.quoteAt(end) != "":
			limit = end
			end--
		}
	}
	f.lookedAhead += end - i
	return value{Range: text.Range{Start: i, End: end}}
}

// shellStops end a word of a command.
const shellStops = ";&|<>"

// wordBefore returns the word that ends before i, past any quotes and commas.
func (f *finder) wordBefore(i int) string {
	const reach, between = 64, " \t\n,=\\\"'\x00"
	before := strings.TrimRight(f.s[max(i-reach, 0):i], between)
	return before[strings.LastIndexAny(before, between+"[")+1:]
}

// trimClosers takes off the brackets and the punctuation that belong to the text around a bare value.
func (f *finder) trimClosers(v value) value {
	for v.quote == "" && v.Start < v.End {
		closer := strings.IndexByte(")]},", f.s[v.End-1])
		if closer < 0 || closer < len("([{") && strings.IndexByte(v.Of(f.s), "([{"[closer]) >= 0 {
			break
		}
		v.End--
	}
	return v
}
