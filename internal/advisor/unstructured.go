package advisor

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed words.txt
var wordsText string

var sentenceWords = sync.OnceValue(func() table.Table { return table.Parse(wordsText) })

// unstructuredIn returns all of an input that is written for a reader, and of
// any other the lines whose installs the parser could not resolve.
func unstructuredIn(plan *planner.Plan) (texts []fact.Passage) {
	const reach = 2000
	input := plan.Input
	if isForAReader(input) {
		return []fact.Passage{{Snippet: input.Snippet()}}
	}
	for _, u := range plan.Unresolved {
		// What lies in another file, such as an .npmrc, is not the text that the user has handed over.
		if u.At.File == input {
			start, _ := text.LineAround(input.Text, u.At.Start, reach)
			_, end := text.LineAround(input.Text, u.At.End, reach)
			texts = append(texts, fact.Passage{Snippet: input.Span(start, end).Snippet()})
		}
	}
	return withoutRepeats(texts)
}

// isForAReader takes a command for prose if no shell could parse it, or if it
// has a sentence in the place of a program and its arguments.
func isForAReader(f *fact.File) bool {
	if f.Language != fact.Shell {
		return f.Language == fact.Markdown
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(f.Text), "")
	if err != nil {
		return true
	}
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && isSentence(call.Args) {
			return true
		}
	}
	return false
}

var (
	capitalised = text.Lazy(`^\p{Lu}\p{Ll}*[,:]?$`)
	instruction = text.Lazy(`^(FROM|RUN|ADD|COPY)$`) // of a Dockerfile
)

// isSentence goes by the words that are not quoted.
func isSentence(args []*syntax.Word) bool {
	const fewestLinks = 2
	isIn := func(section, word string) bool {
		return slices.Contains(sentenceWords().Words(section), strings.ToLower(strings.TrimRight(word, ",.:!?")))
	}
	links, hasFlag := 0, false
	for _, arg := range args {
		hasFlag = hasFlag || strings.HasPrefix(arg.Lit(), "-") && len(arg.Lit()) > 1
		if isIn("links", arg.Lit()) {
			links++
		}
	}
	first := args[0].Lit()
	switch {
	case isIn("printers", first), instruction().MatchString(first):
		return false
	case links >= fewestLinks:
		return true
	case !strings.Contains(first, "/") && strings.ContainsFunc(first, func(r rune) bool { return r > unicode.MaxASCII }):
		return true
	}
	return len(args) > 1 && (capitalised().MatchString(first) || isIn("links", first) || isIn("openers", first) && !hasFlag)
}
