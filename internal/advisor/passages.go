package advisor

import (
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A passage is a stretch of text as the model is shown it.
type passage struct {
	From masked `json:"from"`
	Text masked `json:"text"`
	// Text stands in whole at offset.
	whole  fact.Snippet
	offset int
}

// locate maps a range of Text back to the file.
func (p passage) locate(start, end int) fact.Span {
	return p.whole.Locate(p.offset+start, p.offset+end)
}

// batches shares texts out among the calls of the budget, in order, and records what is left over.
func (c *consultation) batches(texts []fact.Passage) [][]passage {
	// A passage's label and punctuation count too, or thousands of tiny ones would fit a call.
	const longestLabel, punctuation = 120, 24
	if c.failed {
		return nil
	}
	var batches [][]passage
	room := 0
	for _, t := range texts {
		from := strings.TrimSpace(t.At.File.Path + " " + t.Subject)
		overhead := min(len(from), longestLabel) + punctuation
		for offset := 0; offset < len(t.Text); {
			rest := t.Text[offset:]
			// A text starts a new call rather than be cut to fill the last scrap of one.
			if room < min(overhead+len(rest), c.settings.CallBytes/2) {
				if len(batches) == c.settings.ReadingCalls {
					c.leaveUnread(t.Locate(offset, len(t.Text)), fmt.Sprintf("its budget is %d × %d bytes", len(batches), c.settings.CallBytes))
					break
				}
				batches, room = append(batches, nil), c.settings.CallBytes
			}
			size := cutAt(rest, room-overhead)
			last := &batches[len(batches)-1]
			*last = append(*last, passage{
				From: c.redactor.maskPart(from, 0, cutAt(from, longestLabel)), Text: c.redactor.maskPart(t.Text, offset, offset+size),
				whole: t.Snippet, offset: offset,
			})
			offset, room = offset+size, room-overhead-size
		}
	}
	return batches
}

func (c *consultation) leaveUnread(at fact.Span, why string) {
	c.pending.Unread = append(c.pending.Unread, fact.Remark{At: at, Text: why})
}

// cutAt returns how much of s to take within most bytes: up to the end of a
// paragraph, a line, a sentence or a word, where one is near.
func cutAt(s string, most int) int {
	if len(s) <= most {
		return len(s)
	}
	for _, separator := range []string{"\n\n", "\n", ". ", " "} {
		if i := strings.LastIndex(s[:most], separator); i > most/2 {
			return i + len(separator)
		}
	}
	return text.RuneStart(s, most)
}
