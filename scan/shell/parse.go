package shell

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A failure says why parsing stopped, and at what offset. wasted counts the bytes that were read in vain.
type failure struct {
	cause          error
	offset, wasted int
}

var errTooLong = errors.New("statement too long")

// parse hands on the statements before the first error, until run reports false,
// and returns the bytes that they take. Only one line's are held at a time.
func parse(script string, dialect syntax.LangVariant, run func(*syntax.Stmt) bool) (parsed int, _ *failure) {
	input := &statementReader{rest: script, isShort: len(script) < mostLevels/8}
	// A statement's here-document is not read until its line ends.
	var line []*syntax.Stmt
	flush := func() {
		for _, statement := range line {
			input.stopped = input.stopped || !run(statement)
		}
		line, input.words = line[:0], 0
	}
	var failed error
	for statement, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(input) {
		if failed = cmp.Or(failed, err); failed != nil {
			continue // the parser stops by itself, and panics if it is told to
		}
		if start := min(int(statement.Pos().Offset()), len(script)); start > parsed && endsLine(script[parsed:start]) {
			flush()
		}
		line = append(line, statement)
		parsed = min(int(statement.End().Offset()), len(script))
		input.taken, input.levels = 0, 0
	}
	flush()
	if failed == nil {
		return len(script), nil
	}
	const readAhead = 1 << 10
	f := &failure{cause: failed, offset: parsed, wasted: max(len(script)-len(input.rest)-parsed-readAhead, 0)}
	if e, ok := errors.AsType[syntax.ParseError](failed); ok {
		f.offset = int(e.Pos.Offset())
	} else if e, ok := errors.AsType[syntax.LangError](failed); ok {
		f.offset = int(e.Pos.Offset())
	}
	f.offset = min(f.offset, len(script))
	return parsed, f
}

func endsLine(between string) bool {
	return strings.Count(between, "\n") > strings.Count(between, "\\\n")
}

const longestStatement, mostLevels, mostWords = 2 << 20, 48 << 10, 256 << 10

// A statementReader fails a statement that could nest too deeply, since the
// parser recurses for each level, or whose tree would fill memory.
type statementReader struct {
	rest                 string
	taken, levels, words int
	// isShort is set for a script that could reach no limit.
	stopped, isShort bool
}

func (r *statementReader) Read(p []byte) (int, error) {
	if r.rest == "" {
		return 0, io.EOF
	}
	if r.stopped || r.taken > longestStatement || r.levels > mostLevels || r.words > mostWords {
		return 0, errTooLong
	}
	n := copy(p, r.rest)
	if !r.isShort {
		r.count(r.rest[:n])
	}
	r.rest, r.taken = r.rest[n:], r.taken+n
	return n, nil
}

func (r *statementReader) count(read string) {
	for _, opener := range levelOpeners {
		r.levels += strings.Count(read, opener)
	}
	const deeperFrames = 3 // that a substitution takes
	r.levels += deeperFrames * strings.Count(read, "$(")
	for i, c := range []byte(read) {
		if c == ';' || c == '$' || c <= ' ' && i > 0 && read[i-1] > ' ' {
			r.words++
		}
	}
}

// levelOpeners holds all that can add a level to the tree: brackets, operators,
// keywords, and the backslash that can split a keyword.
var levelOpeners = strings.Fields("( { [ ` | & ! + - * / % ^ ~ ? = < > , \\ if while until for select case time coproc function")
