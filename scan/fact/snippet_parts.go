package fact

import (
	"strings"
	"unicode"
)

// Trimmed returns the snippet without the white space around it.
func (s Snippet) Trimmed() Snippet {
	end := len(strings.TrimRight(s.Text, " \t\r\n"))
	return s.Slice(end-len(strings.TrimLeft(s.Text[:end], " \t\r\n")), end)
}

// Lines cuts the snippet at any kind of line end, and drops a byte-order mark and blank lines.
func (s Snippet) Lines() []Snippet {
	return s.parts(func(r rune) bool { return r == '\n' || r == '\r' })
}

// Fields cuts the snippet at white space.
func (s Snippet) Fields() []Snippet { return s.parts(unicode.IsSpace) }

func (s Snippet) parts(isSeparator func(rune) bool) (all []Snippet) {
	next := 0
	for part := range strings.FieldsFuncSeq(strings.TrimPrefix(s.Text, "\ufeff"), isSeparator) {
		if next += strings.Index(s.Text[next:], part) + len(part); strings.TrimSpace(part) != "" {
			all = append(all, s.Slice(next-len(part), next))
		}
	}
	return all
}
