// Package syntax parses source code with tree-sitter, and is the only package
// that knows of it.
//
// A large JavaScript file is parsed folded, as an editor would show it: each
// big bracket stands empty until somebody asks for its children. Most of a
// bundle is libraries that nothing calls, and those are never parsed.
package syntax

import (
	"bytes"
	"errors"
	"slices"
	"sort"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A File is one parsed text. It is not safe for concurrent use.
type File struct {
	parser   *Parser
	grammar  *grammar
	parse    func(*grammar, []byte) ([]flatNode, error)
	source   string
	language fact.Language
	outline  outline
	// folded maps the start of each folded bracket to its end.
	folded map[uint32]uint32
	// needsRoom is set while its parsing stops once the parser is full.
	needsRoom bool
	// reparsed counts the bytes that have been parsed again.
	reparsed int
	Root     Node
	// Failures are the stretches that could not be parsed.
	Failures []Failure
	// Errors are the stretches that the parser had to guess its way through.
	Errors []text.Range
}

// A Failure is a stretch of code and the reason that it has no usable tree.
type Failure struct {
	text.Range
	Err error
}

const (
	// LargeFrom is the size of file from which JavaScript's brackets are folded.
	LargeFrom = 128 << 10
	// wholeUpTo is the size of bracket that is cheaper parsed whole than in steps.
	wholeUpTo = 1 << 10
)

// Parse parses source, which must be in a language for which IsSource holds.
func (p *Parser) Parse(language fact.Language, source string) *File {
	return p.parseFile(language, source, len(source) >= LargeFrom)
}

// ParseFolded is Parse for code of which little will be needed. It folds JavaScript of any size.
func (p *Parser) ParseFolded(language fact.Language, source string) *File {
	return p.parseFile(language, source, true)
}

func (p *Parser) parseFile(language fact.Language, source string, fold bool) *File {
	f := &File{parser: p, grammar: grammars[language](), source: source, language: language, parse: (*grammar).parse}
	if fold && language.IsScript() {
		f.outline, f.folded = outlineOf(source), map[uint32]uint32{}
	}
	if f.needsRoom = len(source) >= LargeFrom; f.needsRoom && f.folded != nil {
		f.parse = p.parseOnce
	}
	f.Root = Node{f, f.parseUnit(text.Range{End: len(source)}, wrapper{separator: ';'})}
	f.needsRoom = f.needsRoom || f.folded != nil
	if f.noteDisguises(); len(f.Errors) > 0 && f.Failures == nil {
		if plain := respelled(language, source); plain != source {
			if again := p.parseFile(language, plain, fold); again.Failures == nil && len(again.Errors) <= len(f.Errors) {
				again.source = source // whose strings are the real ones
				return again
			}
		}
	}
	return f
}

// Folds reports whether parts of the file are parsed only on demand.
func (f *File) Folds() bool { return len(f.outline.brackets) > 0 }

// Escapes lists where a large file spells a name with escapes, which hides it
// from a search for literals.
func (f *File) Escapes() []int { return f.outline.escapes }

// A wrapper is the text that makes the inside of a bracket a program of its own.
type wrapper struct {
	before, after string
	// separator is where the inside can be cut if it is too large to parse at once.
	separator byte
}

var wrappers = map[string]wrapper{
	"statement_block": {"async function*f(){", "}", ';'},
	"class_body":      {"class c{", "}", ';'},
	"switch_body":     {"switch(x){", "}", 0},
	"object":          {"x={", "}", ','},
	"array":           {"x=[", "]", ','},
	"object_pattern":  {"let{", "}=x", ','},
	"array_pattern":   {"let[", "]=x", ','},
	"named_imports":   {"import{", `}from"x"`, ','},
	"export_clause":   {"export{", "}", ','},
	"enum_body":       {"enum e{", "}", ','},
}

func (f *File) unfold(n Node) Node {
	w, ok := wrappers[n.Type()]
	if !ok {
		return Node{} // a type, which does nothing
	}
	start, end := n.Range()
	return Node{f, f.parseUnit(text.Range{Start: start + 1, End: end - 1}, w)}
}

// parseUnit parses a file, or the inside of a bracket, piece by piece. It
// returns one node that has the children of all the pieces.
func (f *File) parseUnit(inside text.Range, w wrapper) []flatNode {
	var unit []flatNode
	for _, piece := range f.outline.pieces(f.source, inside, w.separator) {
		nodes, err := f.parsePiece(piece, w, piece.End-piece.Start > wholeUpTo)
		if errors.Is(err, errMisfolded) {
			nodes, err = f.parsePiece(piece, w, false)
		}
		if err != nil {
			f.Failures = append(f.Failures, Failure{piece, err})
		}
		if unit == nil {
			unit = nodes
		} else if len(nodes) > 0 {
			unit = append(unit, nodes[1:]...)
		}
	}
	if len(unit) > 0 {
		unit[0].size = uint32(len(unit))
	}
	return unit
}

// ErrDamaged is the one failure that is the text's own fault, and not a limit.
var ErrDamaged = errors.New("much of it is not code of its language")

// errMisfolded means that the parser does not see a bracket where the outline
// does. Crafted code can mislead the outline, so the parser has the last word.
var errMisfolded = errors.New("a bracket is not where the outline put it")

func (f *File) parsePiece(piece text.Range, w wrapper, fold bool) ([]flatNode, error) {
	var folds []text.Range
	if fold {
		folds = f.outline.outermost(piece)
	}
	code, shifts := f.skeleton(piece, folds, w)
	nodes, err := f.parseCode(code)
	if err != nil {
		return nil, err
	}
	nodes = unwrap(nodes, w, len(code))
	confirmed, damaged := 0, 0
	var errs []text.Range
	for i := range nodes {
		n := &nodes[i]
		if n.symbol == errorSymbol && n.size == 1 {
			damaged = max(damaged, int(n.end-n.start))
		}
		n.start, n.end = shifts.apply(n.start), shifts.apply(n.end)
		if n.symbol == errorSymbol {
			errs = append(errs, text.Range{Start: int(n.start), End: int(n.end)})
		}
		if confirmed < len(folds) && n.size == 1 && folds[confirmed] == (text.Range{Start: int(n.start), End: int(n.end)}) {
			f.folded[n.start] = n.end
			confirmed++
		}
	}
	// Honest code has small errors, where it is newer than the grammar.
	const tolerated, manyErrors = 2 << 10, 200
	switch {
	case confirmed < len(folds):
		return nil, errMisfolded
	case damaged > tolerated || len(errs) > manyErrors && len(errs)*50 > len(nodes):
		return nodes, ErrDamaged
	}
	f.Errors = append(f.Errors, errs...)
	return nodes, nil
}

func (f *File) parseCode(code []byte) ([]flatNode, error) {
	// Real JavaScript of over a megabyte has an outline. Noise takes five seconds a megabyte.
	const mostWithoutOutline = 1 << 20
	if f.needsRoom && f.parser.IsFull() || f.folded != nil && f.outline.cuts == nil && len(code) > mostWithoutOutline {
		return nil, errTooLarge
	}
	nodes, err := f.parse(f.grammar, code)
	if err == nil && f.language.IsScript() && f.openHTMLComments(code, nodes) {
		nodes, err = f.parse(f.grammar, code)
	}
	f.parser.room.Add(-int64(len(nodes)))
	return nodes, err
}

// openHTMLComments rewrites each "<!--" that the grammar took for operators as
// the comment that it is to Node, and reports whether there was one.
func (f *File) openHTMLComments(code []byte, nodes []flatNode) (changed bool) {
	if !bytes.Contains(code, []byte("<!--")) {
		return false
	}
	for _, n := range nodes {
		if start := int(n.start); n.field != 0 && f.grammar.fields[n.field] == "operator" && bytes.HasPrefix(code[start:], []byte("<!--")) {
			changed = copy(code[start:], " // ") > 0
		}
	}
	return changed
}

// unwrap returns the node of the wrapper's bracket. If the code closes that
// bracket early, it returns the whole tree, so that nothing after it is lost.
func unwrap(nodes []flatNode, w wrapper, length int) []flatNode {
	if w.before != "" {
		start, end := uint32(len(w.before)-1), uint32(length-len(w.after)+1)
		if i := slices.IndexFunc(nodes, func(n flatNode) bool { return n.start == start && n.end == end }); i >= 0 {
			return nodes[i : i+int(nodes[i].size)]
		}
	}
	return nodes
}

// shifts map offsets in a skeleton back to the file.
type shifts struct {
	// from ascends; an offset at or after from[i] moves by by[i].
	from, by []int
	limit    int
}

func (s shifts) apply(offset uint32) uint32 {
	i := 0
	if len(s.from) > 1 {
		i = sort.SearchInts(s.from, int(offset)+1) - 1
	}
	return uint32(min(max(int(offset)+s.by[i], 0), s.limit))
}

// skeleton returns the piece in its wrapper, with the folds emptied.
func (f *File) skeleton(piece text.Range, folds []text.Range, w wrapper) ([]byte, shifts) {
	source := f.source
	size := len(w.before) + piece.End - piece.Start + len(w.after)
	for _, fold := range folds {
		size -= fold.End - fold.Start - len("{}")
	}
	code := append(make([]byte, 0, size), w.before...)
	s := shifts{from: []int{0}, by: []int{piece.Start - len(w.before)}, limit: len(source)}
	next := piece.Start
	for _, fold := range folds {
		code = append(code, source[next:fold.Start+1]...)
		next = fold.End - 1
		s.from, s.by = append(s.from, len(code)), append(s.by, next-len(code))
	}
	code = append(code, source[next:piece.End]...)
	// Interpreters end a comment at a lone CR and read on after a NUL. The
	// grammars do neither, which would hide the code that follows.
	for i, c := range code {
		switch c {
		case '\r':
			code[i] = '\n'
		case 0:
			code[i] = ' '
		}
	}
	if f.language == fact.CSharp {
		for _, lineEnd := range []string{"\u0085", "\u2028", "\u2029"} {
			code = bytes.ReplaceAll(code, []byte(lineEnd), []byte("\n  ")[:len(lineEnd)])
		}
	}
	// Nor do they end a "#!" line at a Unicode line separator.
	if bytes.HasPrefix(code, []byte("#!")) && f.language.IsScript() {
		if end := bytes.IndexFunc(code, endsLine); end >= 0 && code[end] != '\n' {
			copy(code[end:], "\n  ")
		}
	}
	return append(code, w.after...), s
}
