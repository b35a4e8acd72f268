package fact

import "strings"

// A Span is a range of bytes in a file's Text.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the bytes that the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// A Snippet is text to analyse, and the place that it comes from. The text may
// differ from the file's: unescaped, decoded, or built at run time.
type Snippet struct {
	Text string
	At   Span
}

// Snippet returns the span's own text, in place.
func (s Span) Snippet() Snippet { return Snippet{Text: s.Text(), At: s} }

// Slice returns a part of the snippet.
func (s Snippet) Slice(start, end int) Snippet {
	return Snippet{Text: s.Text[start:end], At: s.Locate(start, end)}
}

// Locate maps a range of the snippet back to the file. Where the text is not
// the file's own, it looks for the range's opening words, and failing that
// gives the whole snippet's place.
func (s Snippet) Locate(start, end int) Span {
	if len(s.Text) == s.At.End-s.At.Start {
		return s.At.File.Span(s.At.Start+start, s.At.Start+end)
	}
	const searchLimit, opening = 64 << 10, 24
	original := s.At.Text()[:min(s.At.End-s.At.Start, searchLimit)]
	part, _, _ := strings.Cut(s.Text[start:end], "\n")
	for _, needle := range []string{part, part[:min(len(part), opening)]} {
		if i := strings.Index(original, needle); i >= 0 && needle != "" {
			return s.At.File.Span(s.At.Start+i, s.At.Start+i+len(needle))
		}
	}
	return s.At
}

// SnippetOf is for a text that is in no file.
func SnippetOf(text string) Snippet { return (&File{Text: text}).Snippet() }
