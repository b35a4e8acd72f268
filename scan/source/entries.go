package source

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// entries picks the modules to start from. Python makes up most of what skills
// ship, and most of that only computes: it is read if it holds a literal that
// could matter or a URL, or names a module that does.
func (in *interpreter) entries(all []*module) []*module {
	var chosen, others []*module
	sweepers := sweepersAmong(all)
	for _, m := range all {
		topics := []text.Topic{text.TopicRisk, text.TopicRegistry, text.TopicCommand}
		isOwn := !m.At.File.IsDependency()
		if !in.deep && IsDeclaration(m.At.File) {
			continue
		}
		if isOwn || in.language == fact.Python {
			topics = append(topics, text.TopicSink, text.TopicVariable)
		}
		if in.deep || m.Hits.Any(0, len(m.Text), topics...) || sweepers[m] || !isOwn && mayTakeKey(m) ||
			isOwn && !m.isTest && (in.language != fact.Python || in.usesSDK || text.ContainsAny(m.Text, "from ..", "://") || namesInDisguise(m.Text) || mayChangeFiles(m) || in.namesHiddenCode(m)) {
			chosen = append(chosen, m)
		} else if isOwn {
			others = append(others, m)
		}
	}
	byName := map[string][]*module{}
	for _, m := range others {
		for line := range strings.Lines(m.Text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") {
				for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || r == '.' || r == ',' }) {
					byName[name] = append(byName[name], m)
				}
			}
		}
	}
	taken := map[*module]bool{}
	for i := 0; i < len(chosen) && len(others) > 0; i++ {
		name := strings.TrimSuffix(path.Base(strings.TrimSuffix(chosen[i].At.File.Path, "/__init__.py")), ".py")
		for _, m := range byName[name] {
			if !taken[m] {
				taken[m], chosen = true, append(chosen, m)
			}
		}
	}
	return chosen
}

// IsDeclaration reports whether a file's name says that it holds only TypeScript's
// types. [Analyze] reads such a file if something imports it.
func IsDeclaration(f *fact.File) bool {
	stem, ending := strings.TrimSuffix(f.Path, path.Ext(f.Path)), path.Ext(f.Path)
	return f.Language == fact.TypeScript && strings.HasSuffix(stem, ".d") && strings.HasSuffix(ending, "ts")
}

// newParser makes room for about 30 MB of ordinary source, or 10 MB of minified.
func newParser(deep bool) *syntax.Parser {
	const roomForOne = 400 // with its values, and what the other languages may take
	nodes := int64(4 << 20)
	if deep {
		nodes *= 4
	}
	return syntax.NewParser(min(nodes, fact.Memory/roomForOne))
}

// parseSmall parses the small modules side by side, smallest first, until the
// parser is full. That is asked between batches, so the cores have no say in it.
func (in *interpreter) parseSmall(modules []*module) {
	const batchBytes = 1 << 20
	small := slices.DeleteFunc(slices.Clone(modules), func(m *module) bool { return len(m.Text) >= syntax.LargeFrom })
	slices.SortStableFunc(small, func(a, b *module) int { return len(a.Text) - len(b.Text) })
	for len(small) > 0 && !in.parser.IsFull() {
		n := 0
		for size := 0; n < len(small) && size < batchBytes; n++ {
			size += len(small[n].Text)
		}
		parallel.Map(small[:n], func(m *module) bool { m.parse(in.parser, m.Text); return true })
		small = small[n:]
	}
}

// parse makes sure that a module has a tree. With no room left it is an empty one, and a gap.
func (in *interpreter) parse(m *module) {
	switch {
	case m.syntax != nil:
	case in.parser.IsFull():
		in.facts.Unread(m.Locate(0, 0), "the target has too much source code to parse")
		m.parse(in.parser, "")
	default:
		m.parse(in.parser, m.Text)
	}
}

// noteUnparsed leaves a gap for each stretch that the parser gave up on, and for
// a small error in which something that could matter may have been misread.
func (in *interpreter) noteUnparsed(m *module) {
	if m.syntax == nil {
		return
	}
	// An example in a document need not be code, nor a string with unknown parts.
	// What such an example evaluates must be.
	isEvaluated := strings.HasPrefix(m.At.Text(), "exec(") && m.At.Text() != m.Text && m.Context.Trigger == fact.Documented
	isSketch := m.Embedded && (m.Context.Trigger <= fact.Documented && !isEvaluated || fact.HasHole(m.Text))
	for _, failure := range m.syntax.Failures {
		// A bundler lets code import styles and other data, which holds nothing that acts.
		isData := m.Embedded && !m.Hits.Any(failure.Start, failure.End, text.TopicRisk, text.TopicSink, text.TopicCommand)
		if !isSketch && !isData || !errors.Is(failure.Err, syntax.ErrDamaged) {
			in.facts.Unread(m.Locate(failure.Start, failure.End), failure.Err.Error())
		}
	}
	if isSketch || m.isTest || m.dependency != "" {
		return
	}
	for _, r := range m.syntax.Errors {
		// Python's parser may recover by making the next statement a part of the broken one.
		swallows := in.language == fact.Python && m.Hits.Any(r.Start, endOfNextLine(m.Text, r.End), text.TopicRisk, text.TopicSink)
		if swallows || in.isLinked && mayAct(m.Text, r) || m.Hits.Any(r.Start, r.End, text.TopicRisk) || m.holdsCommand(r.Start, r.End) {
			in.facts.Unparsed(m.Locate(r.Start, r.End), "part of its code has syntax that vetgate cannot parse")
		}
	}
}

// mayAct reports whether a stretch, or the rest of its line, may have a call. In a linked language nothing else acts.
func mayAct(source string, r text.Range) bool {
	const longestLine = 400
	rest, _, _ := strings.Cut(source[r.End:min(r.End+longestLine, len(source))], "\n")
	return strings.Contains(r.Of(source), "(") || strings.Contains(rest, "(")
}

// endOfNextLine returns where the first line after the one at offset ends, blank ones aside.
func endOfNextLine(source string, offset int) int {
	_, rest, _ := strings.Cut(source[min(offset, len(source)):], "\n")
	_, rest, _ = strings.Cut(strings.TrimLeft(rest, " \t\r\n"), "\n")
	return len(source) - len(rest)
}

// namesInDisguise reports whether Python would read some of the letters as others.
func namesInDisguise(source string) bool {
	return strings.ContainsFunc(source, func(r rune) bool {
		return r > unicode.MaxASCII && unicode.IsLetter(r) && !norm.NFKC.IsNormalString(string(r))
	})
}
