package shell

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// data is a word, a variable or the content of a pipe.
type data struct {
	text    string
	origins []*fact.Origin
}

func (d data) plus(next data) data {
	if d.text == "" || next.text == "" {
		return data{d.text + next.text, fact.Union(d.origins, next.origins)}
	}
	var both stream
	both.add(d)
	both.add(next)
	return both.data()
}

func joined(words []data) data { return joinedBy(" ", words) }

func joinedBy(separator string, words []data) data {
	if len(words) == 1 {
		return words[0]
	}
	var all stream
	for i, word := range words {
		if i > 0 {
			all.add(data{text: separator})
		}
		all.add(word)
	}
	return all.data()
}

// originsIn returns the origins of all the words.
func originsIn(words []data) []*fact.Origin {
	var origins []*fact.Origin
	for _, word := range words {
		origins = fact.Union(origins, word.origins)
	}
	return origins
}

func textsOf(words []data) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.text
	}
	return texts
}

// A stream joins any number of pieces in linear time.
type stream struct {
	text    strings.Builder
	origins []*fact.Origin
	full    bool
}

// maxText keeps a variable that doubles itself from filling memory.
const maxText = 4 << 20

// The holes of commands follow those of source code, so that the two never meet.
const firstHole, holeCount = 1 << 16, 60_000

// cutShort is the hole that stands for the text beyond maxText.
var cutShort = string(fact.Hole(firstHole + holeCount))

func (s *stream) add(d data) {
	s.origins = fact.Union(s.origins, d.origins)
	switch {
	case s.full:
	case s.text.Len()+len(d.text) > maxText:
		s.full = true
		s.text.WriteString(cutShort)
	default:
		s.text.WriteString(d.text)
	}
}

func (s *stream) data() data { return data{s.text.String(), s.origins} }

// holds reports whether any of the data is of one of the kinds.
func (d data) holds(kinds fact.OriginKinds) bool { return fact.KindsOf(d.origins)&kinds != 0 }

func isUnknown(d data) bool { return fact.IsUnknown(d.text) }
