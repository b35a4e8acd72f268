package vet

import (
	"fmt"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A locator turns byte offsets into lines and columns. It keeps a position for
// every kilobyte of a file, so that a long file is counted through once.
type locator map[*fact.File][]position

type position struct{ offset, line, column int }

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
		known = append(known, last.advance(f.Text, text.RuneStart(f.Text, last.offset+stride)))
	}
	l[f] = known
	i := sort.Search(len(known), func(i int) bool { return known[i].offset > offset }) - 1
	return known[i].advance(f.Text, offset)
}

// evidence gives a span's position, and a masked window on its first line.
func (l locator) evidence(at fact.Span, secrets masker) finding.Evidence {
	start, end := l.find(at.File, at.Start), l.find(at.File, at.End)
	e := finding.Evidence{Path: at.File.Path, Line: start.line, Column: start.column, EndLine: end.line, EndColumn: end.column}
	if f := at.File; f.Source != "" {
		e.Source, e.Digest, e.Retrieved = f.Source, fmt.Sprintf("sha256:%x", f.Sum), f.Retrieved.UTC().Format(time.RFC3339)
	}
	e.Excerpt, e.Mark = excerpt(at, func(start, end int) string { return secrets.part(at.File, start, end) })
	return e
}

// excerpt gives a window on a span's first line, and the span's place in it. masked gives a part of the file.
func excerpt(at fact.Span, masked func(start, end int) string) (window string, mark [2]int) {
	const before, longest, margin = finding.ExcerptLead, finding.ExcerptBytes, 600
	if at.End == 0 {
		return "", mark
	}
	lineStart, lineEnd := text.LineAround(at.File.Text, at.Start, margin)
	line := masked(lineStart, lineEnd)
	markStart := at.Start - lineStart
	from := text.RuneStart(line, max(markStart-before, min(markStart, len(line)-len(strings.TrimLeft(line, " \t")))))
	to := max(text.RuneStart(line, min(from+longest, len(line))), markStart)
	window = strings.ToValidUTF8(line[from:to], "\uFFFD")
	count := func(end int) int {
		return utf8.RuneCountInString(strings.ToValidUTF8(line[from:min(end, to)], "\uFFFD"))
	}
	length := utf8.RuneCountInString(window)
	return window, [2]int{min(count(markStart), length), min(count(at.End-lineStart), length)}
}
