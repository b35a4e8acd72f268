package vet

import (
	"fmt"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A locator turns byte offsets into lines and columns. It keeps a position for
// every kilobyte of a file, so that a long file is counted through once.
type locator map[*fact.File][]position

type position struct{ offset, line, column int }

func newLocator() locator { return locator{} }

func (p position) advance(s string, to int) position {
	passed := s[p.offset:to]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.line, p.column, passed = p.line+strings.Count(passed, "\n"), 1, passed[last+1:]
	}
	return position{to, p.line, p.column + utf8.RuneCountInString(passed)}
}

func (l locator) find(f *fact.File, offset int) position {
	const stride = 1 << 10
	known := l[f]
	if known == nil {
		known = []position{{0, 1, 1}}
	}
	for last := known[len(known)-1]; last.offset+stride < offset; last = known[len(known)-1] {
		known = append(known, last.advance(f.Text, runeStart(f.Text, last.offset+stride)))
	}
	l[f] = known
	i := sort.Search(len(known), func(i int) bool { return known[i].offset > offset }) - 1
	return known[i].advance(f.Text, offset)
}

// runeStart moves an offset back to the start of the character that it is in.
func runeStart(s string, offset int) int {
	for back := 0; back < utf8.UTFMax && offset-back > 0 && offset < len(s); back++ {
		if utf8.RuneStart(s[offset-back]) {
			return offset - back
		}
	}
	return offset
}

// mask hides the secrets in a part of f. In a config, a value of any shape is
// one if its key or its flag says so.
func mask(f *fact.File, part string) string {
	if f.Source == "" && (f.Language == fact.JSON || f.Language == fact.YAML || f.Language == fact.TOML) {
		return secret.MaskCommand(part)
	}
	return secret.Mask(part)
}

// evidence gives a span's position, and a masked window on its first line.
func (l locator) evidence(at fact.Span) finding.Evidence {
	const before, longest = 60, 200
	start, end := l.find(at.File, at.Start), l.find(at.File, at.End)
	e := finding.Evidence{Path: at.File.Path, Line: start.line, Column: start.column, EndLine: end.line, EndColumn: end.column}
	if f := at.File; f.Source != "" {
		e.Source, e.Digest, e.Retrieved = f.Source, fmt.Sprintf("sha256:%x", f.Sum), f.Retrieved.UTC().Format(time.RFC3339)
	}
	if at.End == 0 {
		return e
	}
	// Mask more than is shown, so that a secret which the window cuts is still known for one.
	const margin = 600
	s := at.File.Text
	lineStart, lineEnd := text.LineAround(s, at.Start, margin)
	line := mask(at.File, s[lineStart:lineEnd])
	markStart := at.Start - lineStart
	from := runeStart(line, max(markStart-before, min(markStart, len(line)-len(strings.TrimLeft(line, " \t")))))
	to := max(runeStart(line, min(from+longest, len(line))), markStart)
	e.Excerpt = strings.ToValidUTF8(line[from:to], "\uFFFD")
	count := func(end int) int {
		return utf8.RuneCountInString(strings.ToValidUTF8(line[from:min(end, to)], "\uFFFD"))
	}
	length := utf8.RuneCountInString(e.Excerpt)
	e.Mark = [2]int{min(count(markStart), length), min(count(at.End-lineStart), length)}
	return e
}
