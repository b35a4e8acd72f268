package syntax

// #include <stdbool.h>
// #include <stdint.h>
// void ts_query_cursor_set_match_limit(void *, uint32_t);
// bool ts_query_cursor_did_exceed_match_limit(const void *);
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A Query is a tree-sitter query, compiled for one grammar. It is safe for concurrent use.
//
// The capture @finding marks what is found. A pattern may capture @except instead: nothing inside that is found.
type Query struct {
	language fact.Language
	compiled *sitter.Query
	// predicates are by pattern, and captures are the names by index.
	predicates [][]predicate
	captures   []string
	// repeats is set if a capture may hold any number of nodes.
	repeats bool
}

// A QueryError is a fault in a query's text. Line and Column count from 1.
type QueryError struct {
	Line, Column int
	Reason       string
}

func (e *QueryError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

func faultAt(source string, offset int, format string, args ...any) error {
	before := source[:min(max(offset, 0), len(source))]
	return &QueryError{strings.Count(before, "\n") + 1, len(before) - strings.LastIndexByte(before, '\n'), fmt.Sprintf(format, args...)}
}

// The limits of a query. Tree-sitter cannot be stopped inside one, so what would make it slow is refused beforehand.
const (
	maxQueryBytes = 16 << 10
	maxQueryDepth = 64
	// deepestQueried is of the tree. The work at each node grows with its depth.
	deepestQueried = 500
	// widestQueried is the most children of one node, for a query that repeats a capture.
	widestQueried = 2000
	// mostOpenMatches are in progress at once. The work at each node grows with their square.
	mostOpenMatches = 128
	// bytesMatchedAByte bounds the text that is captured, for each byte of the file.
	bytesMatchedAByte = 200
)

var errTooManyMatches = errors.New("the query matches it in too many ways")

var queryFaults = map[sitter.QueryErrorType]string{
	sitter.QueryErrorNodeType: "the grammar has no such node", sitter.QueryErrorField: "the grammar has no such field",
	sitter.QueryErrorCapture: "no such capture", sitter.QueryErrorStructure: "the grammar never puts such a node there",
}

// CompileQuery compiles source for a language for which IsSource holds. Its error is a [*QueryError].
func CompileQuery(language fact.Language, source string) (*Query, error) {
	if len(source) > maxQueryBytes {
		return nil, faultAt(source, maxQueryBytes, "a query may have %d bytes at most", maxQueryBytes)
	} else if at := tooDeepAt(source); at >= 0 {
		return nil, faultAt(source, at, "a query may nest %d deep at most", maxQueryDepth)
	}
	compiled, err := sitter.NewQuery([]byte(source), grammars[language]().language)
	var fault *sitter.QueryError
	switch {
	case errors.As(err, &fault) && queryFaults[fault.Type] != "":
		return nil, faultAt(source, int(fault.Offset), "%s", queryFaults[fault.Type])
	case fault != nil:
		return nil, faultAt(source, int(fault.Offset), "invalid syntax")
	case err != nil: // of a predicate, which it quotes
		_, quoted, _ := strings.Cut(err.Error(), "`")
		name, _, _ := strings.Cut(quoted, "`")
		return nil, faultAt(source, strings.Index(source, name), "%v", err)
	}
	q := &Query{language: language, compiled: compiled}
	finds := false
	for id := range compiled.CaptureCount() {
		q.captures = append(q.captures, compiled.CaptureNameForId(id))
		finds = finds || q.captures[id] == "finding"
	}
	for pattern := range compiled.PatternCount() {
		predicates, err := readPredicates(compiled, pattern, source)
		if err != nil {
			return nil, err
		}
		q.predicates = append(q.predicates, predicates)
		for id := range compiled.CaptureCount() {
			times := compiled.CaptureQuantifierForId(pattern, id)
			q.repeats = q.repeats || times == sitter.QuantifierZeroOrMore || times == sitter.QuantifierOneOrMore
		}
	}
	if !finds {
		return nil, faultAt(source, 0, "nothing is captured as @finding")
	}
	return q, nil
}

var queryNoise = text.Lazy(`"(?:\\.|[^"\\])*"|;.*`)

// tooDeepAt returns where a query's brackets nest too deeply for tree-sitter's recursion, or -1.
func tooDeepAt(source string) int {
	depth := 0
	for i, c := range queryNoise().ReplaceAllStringFunc(source, func(s string) string { return strings.Repeat(" ", len(s)) }) {
		switch c {
		case '(', '[':
			if depth++; depth > maxQueryDepth {
				return i
			}
		case ')', ']':
			depth--
		}
	}
	return -1
}

// Find returns what the query finds in source. With an error, that may not be all.
func (q *Query) Find(source string) (found []text.Range, err error) {
	f := &File{grammar: grammars[q.language](), source: source, language: q.language}
	code, _ := f.skeleton(text.Range{End: len(source)}, nil, wrapper{})
	failure := f.grammar.withTree(code, func(tree *sitter.Tree, nodes []flatNode) {
		if depth, width := shapeOf(nodes); depth > deepestQueried {
			err = errors.New("the code is nested too deeply to query")
		} else if q.repeats && width > widestQueried {
			err = errors.New("the code has too long a list for a query that repeats a capture")
		} else {
			found, err = q.run(tree, source)
		}
	})
	return found, errors.Join(failure, err)
}

// shapeOf returns a tree's depth, and the most children that a node has.
func shapeOf(nodes []flatNode) (depth, width int) {
	type open struct{ end, children int }
	var stack []open
	for i, n := range nodes {
		for len(stack) > 0 && stack[len(stack)-1].end <= i {
			stack = stack[:len(stack)-1]
		}
		if len(stack) > 0 {
			stack[len(stack)-1].children++
			width = max(width, stack[len(stack)-1].children)
		}
		stack = append(stack, open{end: i + int(n.size)})
		depth = max(depth, len(stack))
	}
	return depth, width
}

func (q *Query) run(tree *sitter.Tree, source string) (found []text.Range, err error) {
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	inC := *(*unsafe.Pointer)(unsafe.Pointer(cursor)) // the binding's cursor opens with the C one
	C.ts_query_cursor_set_match_limit(inC, mostOpenMatches)
	cursor.Exec(q.compiled, tree.RootNode())
	var excepted []text.Range
	fuel := bytesMatchedAByte * (len(source) + chunkBytes)
	for match, ok := cursor.NextMatch(); ok; match, ok = cursor.NextMatch() {
		const bytesACapture = 64
		captures := make([]capture, len(match.Captures))
		fuel -= bytesACapture
		for i, c := range match.Captures {
			captures[i] = capture{c.Index, text.Range{Start: int(c.Node.StartByte()), End: int(c.Node.EndByte())}}
			fuel -= bytesACapture + len(q.predicates[match.PatternIndex])*(captures[i].End-captures[i].Start)
		}
		if fuel < 0 || bool(C.ts_query_cursor_did_exceed_match_limit(inC)) {
			break
		}
		if !allHold(q.predicates[match.PatternIndex], captures, source) {
			continue
		}
		for _, c := range captures {
			switch q.captures[c.id] {
			case "finding":
				found = append(found, c.Range)
			case "except":
				excepted = append(excepted, c.Range)
			}
		}
	}
	if fuel < 0 || bool(C.ts_query_cursor_did_exceed_match_limit(inC)) {
		err = errTooManyMatches
	}
	return outside(found, excepted), err
}
