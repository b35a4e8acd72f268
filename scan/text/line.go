package text

import "strings"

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

// EndOfContinued returns the offset after the first line, from start on, that does not continue.
func EndOfContinued(s string, start int, continues func(line string) bool) int {
	for line := range strings.Lines(s[start:]) {
		if start += len(line); !continues(line) {
			break
		}
	}
	return start
}
