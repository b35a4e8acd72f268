package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Squeeze puts s on one line, with one space between its words and none around them.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// Clip keeps the first n code points of s, and marks a cut with an ellipsis. An invalid byte becomes U+FFFD.
func Clip(s string, n int) string {
	runes := []rune(s)
	if len(runes) > n {
		return string(runes[:n]) + "…"
	}
	return string(runes)
}

// LowerASCII lowers the letters A to Z. It keeps every offset, which [strings.ToLower] does not.
func LowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// LineAround returns the bounds of the line that holds offset, cut to at most
// reach bytes on either side, since a minified line can be megabytes long.
func LineAround(s string, offset, reach int) (start, end int) {
	start, end = max(offset-reach, 0), min(offset+reach, len(s))
	start += strings.LastIndexByte(s[start:offset], '\n') + 1
	if i := strings.IndexByte(s[offset:end], '\n'); i >= 0 {
		end = offset + i
	}
	return start, end
}

// FindLine returns the first line from start on that passes a test, with its line end.
// If none does, it returns the empty range at the end of s.
func FindLine(s string, start int, passes func(line string) bool) (_ Range, found bool) {
	for line := range strings.Lines(s[start:]) {
		if passes(line) {
			return Range{start, start + len(line)}, true
		}
		start += len(line)
	}
	return Range{start, start}, false
}

// AfterCloser returns the offset after the bracket or backquote that closes the one at open, or 0.
func AfterCloser(s string, open int) int {
	opener, depth := s[open], 1
	closer := ")}]`"[strings.IndexByte("({[`", opener)]
	for i := open + 1; i < len(s); i++ {
		switch s[i] {
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		case opener:
			depth++
		}
	}
	return 0
}

// RuneStart moves an offset back to the start of the character that it is in.
func RuneStart(s string, offset int) int {
	for back := 0; back < utf8.UTFMax && offset-back > 0 && offset < len(s); back++ {
		if utf8.RuneStart(s[offset-back]) {
			return offset - back
		}
	}
	return offset
}

// Packed runs the [Parts] of a name together, so that its spellings compare equal.
func Packed(name string) string { return strings.Join(Parts(name), "") }

// Parts is [Words] with their digits, which tell one name from another.
func Parts(name string) []string {
	return strings.FieldsFunc(spacedOut(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Words splits s, in lower case, at anything but a letter and between the words of camel case.
func Words(s string) []string {
	return strings.FieldsFunc(spacedOut(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

func spacedOut(s string) string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range s {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return spaced.String()
}
