package text

import "strings"

// A Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// Of returns the range's part of s.
func (r Range) Of(s string) string { return s[r.Start:r.End] }

// BlockKind is the kind of a Markdown block.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	ListItem
	TableRow
	Fence   // the lines between the fence marks
	Comment // the inside of an HTML comment, which a rendered page leaves out
)

// A Block is a piece of a Markdown text, with the blocks that frame it.
type Block struct {
	Kind BlockKind
	Range
	// Info is the word after a fence's opening mark, in lower case.
	Info string
	// Heading is the nearest heading above. Lead is the block that introduces
	// this one: the text before a fence or a list, or a table's first row.
	Heading, Lead Range
}

// FrontMatter returns the YAML between the opening "---" lines, if s has any.
func FrontMatter(s string) (Range, bool) {
	rest := strings.TrimLeft(s, " \t\n")
	opening, _, _ := strings.Cut(rest, "\n")
	if strings.TrimSpace(opening) != "---" || opening == rest {
		return Range{}, false
	}
	start := len(s) - len(rest) + len(opening) + 1
	if closer, found := FindLine(s, start, func(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }); found {
		return Range{start, closer.Start}, true
	}
	return Range{}, false
}

// Blocks splits Markdown, or any plain text, into blocks. It reads lines rather
// than building a tree, so that hostile nesting costs nothing.
func Blocks(s string) []Block {
	const usualLines, usualBlocks = 2, 2048
	r := blockReader{s: s, blocks: make([]Block, 0, min(strings.Count(s, "\n")/usualLines+1, usualBlocks))}
	for r.next < len(s) {
		r.readBlock()
	}
	return r.blocks
}

type blockReader struct {
	s string
	// next is where to read on, and lineEnd the end of the line last begun.
	next, lineEnd int
	blocks        []Block
	// open is set while a further line would continue the last block.
	open                  bool
	heading, lead, latest Range
	// unclosed is set once a search has shown that no "-->" is left.
	unclosed bool
}

// line takes the next line, and returns it without indentation or quote marks.
func (r *blockReader) line() (string, Range) {
	start := r.next
	if start >= r.lineEnd {
		_, r.lineEnd = LineAround(r.s[start:], 0, len(r.s))
		r.lineEnd += start
	}
	end := r.lineEnd
	r.next = end + 1
	for start < end && (r.s[start] == ' ' || r.s[start] == '\t' || r.s[start] == '>') {
		start++
	}
	return r.s[start:end], Range{start, end}
}

func (r *blockReader) readBlock() {
	line, at := r.line()
	item := listMarker(line)
	switch {
	case line == "" || line == "---":
		r.open = false
	case fenceMark(line[item:]) != "":
		r.readFence(line[item:])
	case r.readComment(line, at):
	case line[0] == '#':
		r.lead = Range{}
		r.add(Heading, at)
		r.heading = at
	case line[0] == '|':
		if r.last() != TableRow {
			r.lead = at
		}
		r.add(TableRow, at)
	case item > 0:
		r.add(ListItem, Range{at.Start + item, at.End})
	case r.open:
		r.blocks[len(r.blocks)-1].End = at.End
		r.latest.End = at.End
		if r.last() == Paragraph {
			r.lead = r.latest
		}
	default:
		r.lead = r.latest
		r.add(Paragraph, at)
		r.lead = at
	}
}

func (r *blockReader) last() BlockKind {
	if len(r.blocks) == 0 {
		return Heading
	}
	return r.blocks[len(r.blocks)-1].Kind
}

func (r *blockReader) add(kind BlockKind, at Range) {
	r.blocks = append(r.blocks, Block{Kind: kind, Range: at, Heading: r.heading, Lead: r.lead})
	r.open = kind == Paragraph || kind == ListItem
	r.latest = at
}

func (r *blockReader) readFence(opening string) {
	mark := fenceMark(opening)
	info, _, _ := strings.Cut(strings.TrimLeft(opening[len(mark):], " {."), " ")
	start := min(r.next, len(r.s))
	closer, _ := FindLine(r.s, start, func(line string) bool {
		line = strings.TrimLeft(line, " \t>")
		return strings.HasPrefix(line, mark) && strings.Trim(line, mark[:1]+" \t\n") == ""
	})
	r.next = closer.End
	r.blocks = append(r.blocks, Block{Fence, Range{start, closer.Start}, strings.ToLower(strings.TrimRight(info, "}\t")), r.heading, r.latest})
	r.open, r.latest = false, Range{}
}

// readComment takes a line's first HTML comment and the text before it, and
// leaves the reader at the text after it.
func (r *blockReader) readComment(line string, at Range) bool {
	i := strings.Index(line, "<!--")
	if i < 0 || r.unclosed || strings.Count(line[:i], "`")%2 == 1 {
		return false
	}
	start := at.Start + i + len("<!--")
	length := strings.Index(r.s[start:], "-->")
	if length < 0 {
		r.unclosed = true
		return false
	}
	if i > 0 {
		r.add(Paragraph, Range{at.Start, at.Start + i})
	}
	r.add(Comment, Range{start, start + length})
	r.next = start + length + len("-->")
	return true
}

// fenceMark returns the run of backticks or tildes with which line opens a fence.
func fenceMark(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

// listMarker returns the length of the bullet or number that opens line.
func listMarker(line string) int {
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	marks := "-*+"
	if digits > 0 {
		marks = ".)"
	}
	if len(line) > digits+1 && line[digits+1] == ' ' && strings.IndexByte(marks, line[digits]) >= 0 {
		return digits + 2
	}
	return 0
}

// CodeSpans returns the insides of the `code spans` in s.
func CodeSpans(s string) []Range {
	var spans []Range
	for next := 0; ; {
		i := strings.IndexByte(s[next:], '`')
		if i < 0 {
			return spans
		}
		open := next + i
		start := len(s) - len(strings.TrimLeft(s[open:], "`"))
		length := strings.Index(s[start:], s[open:start])
		if length < 0 {
			return spans
		}
		spans = append(spans, Range{start, start + length})
		next = start + length + start - open
	}
}

// GoesOn reports whether the next block of s may continue the step that b opens.
// The rows of a table, and the items of a list that is not numbered, each stand alone.
func (b *Block) GoesOn(next *Block, s string) bool {
	isBullet := func(b *Block) bool { return b.Kind == ListItem && strings.IndexByte("-*+", s[b.Start-2]) >= 0 }
	return b.Kind != Heading && b.Kind != TableRow && next.Kind != TableRow && (b.Kind == Comment) == (next.Kind == Comment) && (!isBullet(b) || !isBullet(next))
}
