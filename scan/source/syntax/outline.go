package syntax

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/text"
)

// An outline is what a quick pass over JavaScript learns of its shape.
type outline struct {
	// brackets are those worth folding, in the order in which they open.
	brackets []text.Range
	// cuts are separators, far apart, by the start of the inside that they divide.
	cuts    map[int][]int
	escapes []int
}

const (
	smallestBody    = 48  // a function's body is worth folding from this size
	smallestLiteral = 768 // any other bracket, which is more likely to be needed
	pieceBytes      = 256 << 10
	mostOpen        = 8 * maxDepth // each open bracket takes fifty times its own size
)

// outermost returns the brackets within r that no other of them encloses.
func (o outline) outermost(r text.Range) []text.Range {
	var found []text.Range
	for next := r.Start; ; {
		i := sort.Search(len(o.brackets), func(i int) bool { return o.brackets[i].Start >= next })
		if i == len(o.brackets) || o.brackets[i].End > r.End {
			return found
		}
		found, next = append(found, o.brackets[i]), o.brackets[i].End
	}
}

// pieces divides the inside of a bracket after its separators.
func (o outline) pieces(source string, inside text.Range, separator byte) []text.Range {
	var pieces []text.Range
	rest := inside
	for _, cut := range o.cuts[inside.Start] {
		if source[cut] == separator {
			pieces = append(pieces, text.Range{Start: rest.Start, End: cut + 1})
			rest.Start = cut + 1
		}
	}
	return append(pieces, rest)
}

// An openBracket is a bracket, or a template's "${", whose end is still to come.
type openBracket struct {
	start    int
	smallest int // the size from which it is folded; 0 for never
	template bool
	// head is where the bracket that closed before this one had opened.
	head int
	// lastCut is where the latest cut was made, at a comma and at a semicolon.
	lastCut [2]int
}

type outliner struct {
	outline
	source string
	stack  []openBracket
	// closed is where the bracket that closed last had opened, and closedHead is its head.
	closed, closedHead int
	// comments ascend, and each takes in the space and the comments before it.
	comments []text.Range
	// doubted is the latest place that only a parser can read for sure. No bracket
	// around it is folded, or a wrong guess could move live code into a dead function.
	doubted int
}

var significant = func() (set [256]bool) {
	for _, c := range []byte("\"'`/{}[](),;\\<-") {
		set[c] = true
	}
	return set
}()

// outlineOf skips strings, comments and regular expressions, and pairs the
// brackets. Where they do not pair up, or nest without end, it returns an empty outline.
func outlineOf(source string) outline {
	o := outliner{outline: outline{cuts: map[int][]int{}}, source: source, stack: []openBracket{{start: -1}}, doubted: -1}
	for i := 0; i < len(source); i++ {
		if !significant[source[i]] {
			continue
		}
		if len(o.stack) > mostOpen {
			return outline{}
		}
		switch c := source[i]; c {
		case '"', '\'':
			i = o.skipString(i, c)
		case '`':
			i = o.skipTemplate(i)
		case '/':
			i = o.skipSlash(i)
		case '<', '-':
			i = o.skipHTMLComment(i)
		case '\\':
			o.escapes = append(o.escapes, i)
		case '{', '[', '(':
			o.stack = append(o.stack, openBracket{start: i, smallest: o.smallestToFold(i), head: o.closed, lastCut: [2]int{i, i}})
		case ',', ';':
			o.cutAt(i)
		default:
			if len(o.stack) == 1 {
				return outline{}
			}
			i = o.closeAt(i)
		}
	}
	if len(o.stack) != 1 {
		return outline{}
	}
	slices.SortFunc(o.brackets, func(a, b text.Range) int { return a.Start - b.Start })
	return o.outline
}

func (o *outliner) closeAt(i int) int {
	open := o.stack[len(o.stack)-1]
	o.stack, o.closed, o.closedHead = o.stack[:len(o.stack)-1], open.start, open.head
	if open.template {
		return o.skipTemplate(i)
	}
	if open.smallest > 0 && i-open.start >= open.smallest && open.start > o.doubted {
		o.brackets = append(o.brackets, text.Range{Start: open.start, End: i + 1})
	}
	return i
}

func (o *outliner) cutAt(i int) {
	open := &o.stack[len(o.stack)-1]
	last := &open.lastCut[0]
	if o.source[i] == ';' {
		last = &open.lastCut[1]
	}
	if i-*last < pieceBytes {
		return
	}
	if next := strings.TrimLeft(o.source[i+1:], " \t\n"); !strings.HasPrefix(next, "else") && !strings.HasPrefix(next, "while") {
		*last = i
		o.cuts[open.start+1] = append(o.cuts[open.start+1], i)
	}
}

func (o *outliner) smallestToFold(i int) int {
	switch o.source[i] {
	case '{':
		if before := o.before(i); strings.HasSuffix(before, "=>") || strings.HasSuffix(before, ")") {
			return smallestBody
		}
		return smallestLiteral
	case '[':
		if o.expectsValue(i) {
			return smallestLiteral
		}
	}
	return 0
}

// before returns the source up to the last token before i.
func (o *outliner) before(i int) string {
	end := len(strings.TrimRightFunc(o.source[:i], isSpace))
	if end > 0 && (end < i || o.source[end-1] == '/') {
		n := sort.Search(len(o.comments), func(n int) bool { return o.comments[n].End >= end })
		if n < len(o.comments) {
			end = min(end, o.comments[n].Start)
		}
	}
	return o.source[:end]
}

func isSpace(r rune) bool  { return r <= ' ' || r > '~' && (unicode.IsSpace(r) || r == '\ufeff') }
func endsLine(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' }

// wordBefore returns the name or keyword before i, or "." for a property's name.
func (o *outliner) wordBefore(i int) string {
	before := o.before(i)
	start := len(strings.TrimRightFunc(before, func(r rune) bool {
		return r >= utf8.RuneSelf && !isSpace(r) || r < utf8.RuneSelf && text.IsWordByte(byte(r)) || r == '$' || r == '#'
	}))
	if earlier := o.before(start); start < len(before) && endsInDot(earlier) {
		// In "1. in x" the dot ends a number.
		if dot := len(earlier) - 1; dot > 0 && dot+1 < start && earlier[dot-1]-'0' < 10 {
			o.doubted = max(o.doubted, i)
		}
		return "."
	}
	return before[start:]
}

func endsInDot(s string) bool { return strings.HasSuffix(s, ".") && !strings.HasSuffix(s, "...") }

var (
	valueKeywords = []string{
		"return", "typeof", "case", "in", "of", "void", "else", "yield", "await", "throw", "delete", "do",
		"new", "instanceof", "default", "extends",
	}
	// softKeywords can be names as well.
	softKeywords  = []string{"of", "yield", "await"}
	headKeywords  = []string{"if", "for", "while", "with", "switch", "catch"}
	blockKeywords = []string{"else", "finally", "catch"}
)

// expectsValue reports whether a value starts at i, rather than an operator.
func (o *outliner) expectsValue(i int) bool {
	if word := o.wordBefore(i); word != "" {
		return slices.Contains(valueKeywords, word)
	}
	before := o.before(i)
	return before == "" || strings.IndexByte(")]\"'`", before[len(before)-1]) < 0 && !endsInDot(before) && !endsInStep(before)
}

func endsInStep(s string) bool { return strings.HasSuffix(s, "++") || strings.HasSuffix(s, "--") }

// skipString returns the offset of the closing quote, or of the line's end.
func (o *outliner) skipString(i int, quote byte) int {
	for i++; i < len(o.source) && o.source[i] != quote && o.source[i] != '\n'; i++ {
		if o.source[i] == '\\' {
			i++
		}
	}
	return i
}

// skipTemplate returns the offset of the closing backtick, or of the brace of the next "${".
func (o *outliner) skipTemplate(i int) int {
	for i++; i < len(o.source) && o.source[i] != '`'; i++ {
		if o.source[i] == '\\' {
			i++
		} else if o.source[i] == '$' && strings.HasPrefix(o.source[i:], "${") {
			i++
			o.stack = append(o.stack, openBracket{start: i, template: true, lastCut: [2]int{i, i}})
			break
		}
	}
	return i
}

// skipSlash returns the last offset of a comment or a regular expression that
// starts at i. For a division it returns i.
func (o *outliner) skipSlash(i int) int {
	rest := o.source[i+1:]
	switch {
	case strings.HasPrefix(rest, "/"):
		return o.skipLineComment(i)
	case strings.HasPrefix(rest, "*"):
		comment, _, _ := strings.Cut(rest[1:], "*/")
		return o.skipComment(i, i+len(comment)+len("/**/"))
	}
	isRegexp, sure := o.opensRegexp(i)
	if !sure {
		o.doubted = i
	}
	if !isRegexp {
		return i
	}
	j, inClass := 0, false
	for ; j < len(rest) && rest[j] != '\n'; j++ {
		switch c := rest[j]; {
		case c == '\\':
			j++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1 + j
		}
	}
	return i + j
}

// opensRegexp tells a regular expression from a division by the token before i.
func (o *outliner) opensRegexp(i int) (isRegexp, sure bool) {
	before := o.before(i)
	switch {
	case strings.HasSuffix(before, ")") && o.isHead(o.closed):
		return true, true
	case strings.HasSuffix(before, ")") && o.wordBefore(o.closed) == "await":
		return false, false
	case strings.HasSuffix(before, "}"):
		afterHead := strings.HasSuffix(o.before(o.closed), ")") && o.isHead(o.closedHead)
		return true, afterHead || slices.Contains(blockKeywords, o.wordBefore(o.closed))
	case !o.expectsValue(i):
		return false, !endsInStep(before) && !o.opensLine(i)
	case before != "" && strings.IndexByte("/<>", before[len(before)-1]) >= 0:
		return true, strings.HasSuffix(before, "=>")
	}
	return true, !slices.Contains(softKeywords, o.wordBefore(i))
}

// isHead reports whether the bracket at i is that of "if (...)" or its like.
func (o *outliner) isHead(i int) bool { return slices.Contains(headKeywords, o.wordBefore(i)) }

// opensLine reports whether the token at i is the first on its line.
func (o *outliner) opensLine(i int) bool {
	start := len(o.before(i))
	return start == 0 || strings.ContainsFunc(o.source[start:i], endsLine)
}

// skipHTMLComment is skipSlash for "<!--" and "-->", which open comments in a
// script, though not in a module.
func (o *outliner) skipHTMLComment(i int) int {
	if rest := o.source[i:]; strings.HasPrefix(rest, "<!--") || strings.HasPrefix(rest, "-->") && o.opensLine(i) {
		o.doubted = i
		return o.skipLineComment(i)
	}
	return i
}

func (o *outliner) skipLineComment(i int) int {
	if length := strings.IndexFunc(o.source[i:], endsLine); length >= 0 {
		return o.skipComment(i, i+length)
	}
	return len(o.source)
}

// skipComment records a comment, and returns its last offset.
func (o *outliner) skipComment(start, end int) int {
	start = len(o.before(start))
	if last := len(o.comments) - 1; last >= 0 && o.comments[last].Start == start {
		o.comments = o.comments[:last]
	}
	o.comments = append(o.comments, text.Range{Start: start, End: end})
	return end - 1
}
