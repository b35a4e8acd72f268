package rules

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// A Query is a tree-sitter query, for what is a matter of syntax. It is compiled for each grammar
// when a file needs that, since compiling takes longer than a whole scan of a small skill.
type Query struct {
	// literals, if there are any, are what a file must hold one of.
	literals []string
	compiled map[fact.Language]func() (*syntax.Query, error)
}

func queryFor(code string, grammars ...fact.Language) *Query {
	q := &Query{compiled: map[fact.Language]func() (*syntax.Query, error){}}
	for _, grammar := range grammars {
		q.compiled[grammar] = sync.OnceValues(func() (*syntax.Query, error) { return syntax.CompileQuery(grammar, code) })
	}
	return q
}

// NewQuery compiles a user's query. One for TypeScript reads TSX too, if that grammar can take it.
func NewQuery(language fact.Language, code string) (*Query, error) {
	q := queryFor(code, language)
	if language == fact.TypeScript {
		q = queryFor(code, language, fact.TSX)
	}
	_, err := q.compiled[language]()
	return q, err
}

// Find returns what a query finds in a file. If it is cut short, that is a gap.
func (p *Pass) Find(q *Query, f *fact.File) (found []fact.Span) {
	compile := q.compiled[f.Language]
	if compile == nil || f.Text == "" || q.literals != nil && !text.ContainsAny(f.Text, q.literals...) {
		return nil
	}
	var ranges []text.Range
	compiled, err := compile()
	if err == nil {
		ranges, err = compiled.Find(f.Text)
	}
	if err != nil {
		p.Unread(f.Whole(), fmt.Sprintf("the query of %s was cut short, since %v", p.rule.ID, err))
	}
	for _, r := range ranges {
		found = append(found, f.Span(r.Start, r.End))
	}
	return found
}

//go:embed queries/*.scm
var queryFiles embed.FS

// builtInQueries loads queries/NAME.LANGUAGE.scm, by family of languages. The first line of each lists its literals.
func builtInQueries(name string) func() map[fact.Language]*Query {
	return sync.OnceValue(func() map[fact.Language]*Query {
		queries := map[fact.Language]*Query{}
		for _, grammars := range [][]fact.Language{{fact.JavaScript, fact.TypeScript, fact.TSX}, {fact.Python}, {fact.Go}, {fact.Rust}, {fact.Java}, {fact.CSharp}} {
			if code, err := queryFiles.ReadFile("queries/" + name + "." + string(grammars[0]) + ".scm"); err == nil {
				header, _, _ := strings.Cut(string(code), "\n")
				q := queryFor(string(code), grammars...)
				q.literals, queries[grammars[0]] = strings.Fields(strings.TrimPrefix(header, "; literals:")), q
			}
		}
		return queries
	})
}

// serverFiles returns the shipped source of a target that serves tools. A bundle's is mostly not the author's.
func (p *Pass) serverFiles() []*fact.File {
	if !slices.ContainsFunc(p.Definitions, func(d fact.Definition) bool { return d.Kind == fact.Tool && !d.Unlisted }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Files), func(f *fact.File) bool {
		isBundle := f.Language.IsScript() && len(f.Text) >= syntax.LargeFrom
		return !f.Language.IsSource() || f.Standing != fact.Shipped || f.IsTest() || f.IsDependency() || isBundle
	})
}

// findBuiltIn runs the query for a file's language, if there is one.
func (p *Pass) findBuiltIn(queries map[fact.Language]*Query, f *fact.File) []fact.Span {
	if q := queries[source.Family(f.Language)]; q != nil {
		return p.Find(q, f)
	}
	return nil
}
