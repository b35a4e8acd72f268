package reporters

import (
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthJoiner = '\u200d'
	emojiSelector   = '\ufe0f'
	brailleBlank    = '\u2800'
)

// Escape makes a target's text safe to show on one line. Whatever could drive a
// terminal, reorder the line or hide in it is written as in a Go string: \x1b,
// \n, \u202e. Nothing is deleted, because those characters are often the
// evidence. Nor can the line be a command to a CI runner. Escaping twice changes nothing.
func Escape(s string) string {
	var b strings.Builder
	_, _ = io.WriteString(forLogs(&b, Terminal), escape(s)) // a builder never fails
	return b.String()
}

// escape is [Escape] for a part of a report, whose lines [forLogs] sees to.
func escape(s string) string { return escapeExcept(s, "") }

// escapeExcept is [escape], but for the characters in keep.
func escapeExcept(s, keep string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var b strings.Builder
	for shown := range codePoints(s, keep) {
		b.WriteString(shown)
	}
	return b.String()
}

// escapeExcerpt escapes a line of source and moves its mark to match. Tabs stay,
// as the layout that they are. The mark returned is always within the text.
func escapeExcerpt(excerpt string, mark [2]int) (string, [2]int) {
	var (
		b     strings.Builder
		moved [2]int
		i     int
	)
	for shown := range codePoints(excerpt, "\t") {
		b.WriteString(shown)
		for end, offset := range mark {
			if i < offset {
				moved[end] += utf8.RuneCountInString(shown)
			}
		}
		i++
	}
	return b.String(), [2]int{moved[0], max(moved[0], moved[1])}
}

// codePoints yields each code point of s as it is to be shown. An invalid byte
// counts as one.
func codePoints(s, keep string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(s); {
			r, size := utf8.DecodeRuneInString(s[i:])
			shown := s[i : i+size]
			safe := visible(r) || strings.ContainsRune(keep, r) || withinEmoji(s[:i], r, s[i+size:])
			if !safe || !utf8.ValidString(shown) {
				quoted := strconv.QuoteToASCII(shown)
				shown = quoted[1 : len(quoted)-1]
			}
			if !yield(shown) {
				return
			}
			i += size
		}
	}
}

// visible is false for controls, format characters, separators of lines, private
// and unassigned code points, and the letters and marks that draw nothing.
func visible(r rune) bool {
	return unicode.IsGraphic(r) && r != brailleBlank &&
		!unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// withinEmoji reports whether r is the one selector after a pictograph or the
// one joiner between two. A run of either can carry a message, and is shown.
func withinEmoji(before string, r rune, after string) bool {
	switch r {
	case emojiSelector:
		previous, _ := utf8.DecodeLastRuneInString(before)
		return pictograph(previous)
	case zeroWidthJoiner:
		previous, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, string(emojiSelector)))
		next, _ := utf8.DecodeRuneInString(after)
		return pictograph(previous) && pictograph(next)
	}
	return false
}

// pictograph reports whether r is in one of the blocks that hold the emoji.
func pictograph(r rune) bool {
	return (0x2190 <= r && r <= 0x2bff || 0x1f000 <= r && r <= 0x1faff) && visible(r)
}
