package planner

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
)

// The machine gives a command's words as values. These find where they were written.

// word returns a word that decides what is installed, with its place.
func (s *step) word(w packages.Word) fact.Snippet {
	if s.call == nil || w.Index >= len(s.call.Args) {
		return fact.Snippet{Text: w.Text, At: s.at}
	}
	if s.spans == nil {
		s.spans = spansOf(s.call, s.at)
	}
	at := s.spans[w.Index]
	if at.File == nil {
		at = s.onlyPlace(w.Text)
	} else {
		at.Start = at.End - len(w.Text) // an option's value ends its argument
	}
	if s.call.Inherits(w.Index) != "" && !fact.HasHole(w.Text) && s.image == nil {
		s.unresolved(s.at, "a variable of the environment can replace the default that was checked")
	}
	return fact.Snippet{Text: w.Text, At: at}
}

func (s *step) words(list []packages.Word) []fact.Snippet {
	var words []fact.Snippet
	for _, w := range list {
		words = append(words, s.word(w))
	}
	return words
}

// spansOf finds a command's arguments in its text, in order. One that is not there as written has no file.
func spansOf(c *shell.Call, at fact.Span) []fact.Span {
	const reach = 4 << 10
	written, spans := at.Text(), make([]fact.Span, len(c.Args))
	next := 0
	if i := indexWord(written, c.Program); i >= 0 {
		next = i + len(c.Program)
	}
	for n, arg := range c.Args {
		if i := indexWord(written[next:min(next+reach, len(written))], arg); i >= 0 {
			next += i + len(arg)
			spans[n] = at.File.Span(at.Start+next-len(arg), at.Start+next)
		}
	}
	return spans
}

// onlyPlace returns where a word stands, if its file has it just once, and else the whole command.
func (s *step) onlyPlace(word string) fact.Span {
	const longestSearch = 64 << 10
	if all := s.at.File.Text; len(all) <= longestSearch {
		if i := indexWord(all, word); i >= 0 && indexWord(all[i+len(word):], word) < 0 {
			return s.at.File.Span(i, i+len(word))
		}
	}
	return s.at
}

// indexWord finds a word that stands by itself.
func indexWord(s, word string) int {
	for next := 0; word != ""; {
		i := strings.Index(s[next:], word)
		if i < 0 {
			break
		}
		start, end := next+i, next+i+len(word)
		if (start == 0 || strings.IndexByte(" \t\n\"'=,(`", s[start-1]) >= 0) && (end == len(s) || strings.IndexByte(" \t\n\"'\\,;&|)`", s[end]) >= 0) {
			return start
		}
		next = end
	}
	return -1
}
