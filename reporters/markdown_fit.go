package reporters

import (
	"fmt"
	"strings"
)

// cutNoteBytes is the room kept for saying what was cut.
const cutNoteBytes = 400

// An mdSection is a list that can be cut after any item and still be whole
// Markdown, with no fence, table or fold left open.
type mdSection struct {
	// noun is what an item is called when it is cut.
	noun        string
	open, close string
	items       []string
	// total counts the items that were not kept too.
	total, bytes int
}

// mdFolded is a section that is closed until the reader opens it. The title is ours.
func mdFolded(noun, title, open string) mdSection {
	return mdSection{noun: noun, open: "<details><summary>" + title + "</summary>\n\n" + open, close: "\n</details>\n\n"}
}

// add keeps no more than a comment could hold.
func (s *mdSection) add(item string) {
	s.total++
	if s.bytes < commentBytes {
		s.items = append(s.items, item)
		s.bytes += len(item)
	}
}

func (s *mdSection) size() int {
	if s.total == 0 {
		return 0
	}
	return len(s.open) + s.bytes + len(s.close)
}

// fit writes as many of the first items as room allows.
func (s *mdSection) fit(room int) (text string, shown int) {
	room -= len(s.open) + len(s.close)
	for shown < len(s.items) && len(s.items[shown]) <= room {
		room -= len(s.items[shown])
		shown++
	}
	if shown == 0 {
		return "", 0
	}
	return s.open + strings.Join(s.items[:shown], "") + s.close, shown
}

// An mdTarget is one report as Markdown, before it is known how much room it has.
type mdTarget struct {
	row, head string
	// sections are in order of importance.
	sections []mdSection
}

// fit lets each section take up to two thirds of what is left, or more if those
// after it do not need the rest.
func (t mdTarget) fit(heading string, room int) string {
	var (
		b     strings.Builder
		cut   []string
		later int
	)
	b.WriteString(heading + " " + t.head)
	for _, s := range t.sections {
		later += s.size()
	}
	for _, s := range t.sections {
		later -= s.size()
		left := room - cutNoteBytes - b.Len()
		text, shown := s.fit(left - min(later, left/3))
		b.WriteString(text)
		if shown < s.total {
			cut = append(cut, count(s.total-shown, s.noun))
		}
	}
	if len(cut) > 0 {
		b.WriteString(mdCutNote(cut))
	}
	return b.String()
}

func mdCutNote(cut []string) string {
	return fmt.Sprintf("> Cut to fit a comment: %s. `--format json` has everything.\n\n", strings.Join(cut, ", "))
}
