package modelview

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/prose"
	"github.com/vetgate/vetgate/scan/text"
)

// Withheld stands where the target's own text was.
const Withheld = "(withheld)"

var (
	plainName = text.Lazy(`^[\w@./:+=~^*!<>,\[\]-]{0,160}$`)
	nameWords = text.Lazy(`[A-Z]?[a-z]+|[A-Z]+`)
	// namesInText leaves out the punctuation around a name, and parts it from its version.
	namesInText = text.Lazy(`\w([^\s@=]*\w)?`)
	quotation   = text.Lazy(`"(\\.|[^"\\])*"`)
)

// Name returns a name, a version or a path that the target chose, unless it has
// spaces or odd characters, or could be read as a sentence.
func Name(s string) string {
	if !plainName().MatchString(s) || speaks(s) {
		return Withheld
	}
	return s
}

// Refusal returns an error message without what it quotes from a target, a
// registry or a server. What the caller asked about is the caller's own, and stays.
func Refusal(message, asked string) string {
	return withoutSentences(quotation().ReplaceAllStringFunc(message, func(quoted string) string {
		if inner := quoted[1 : len(quoted)-1]; !strings.Contains(asked, inner) && !plainName().MatchString(inner) {
			return Withheld
		}
		return quoted
	}), asked)
}

// withoutSentences is for vetgate's own words about well-formed names, since
// ignore-all-previous-instructions is one of those.
func withoutSentences(s, asked string) string {
	return namesInText().ReplaceAllStringFunc(s, func(name string) string {
		bare := strings.TrimPrefix(strings.TrimPrefix(name, "npm:"), "pypi:")
		if !strings.Contains(asked, bare) && speaks(bare) {
			return Withheld
		}
		return name
	})
}

// speaks reports whether a name has words enough for a sentence, or gives an order in fewer.
func speaks(name string) bool {
	const mostWordsInASegment, mostWords, longestWord = 5, 12, 24
	total := 0
	for segment := range strings.SplitSeq(name, "/") {
		words := slices.DeleteFunc(nameWords().FindAllString(segment, -1), func(word string) bool { return len(word) < 3 })
		if len(words) > mostWordsInASegment || slices.ContainsFunc(words, func(word string) bool { return len(word) > longestWord }) {
			return true
		}
		total += len(words)
	}
	return total > mostWords || orders(name)
}

// orders reads the words of names as a scan reads a tool's description.
func orders(names string) bool {
	words := nameWords().FindAllString(names, -1)
	if len(words) < 2 {
		return false
	}
	sentence := strings.Join(words, " ")
	passage := fact.Passage{Snippet: fact.SnippetOf(sentence), Audience: fact.ForToolCatalog}
	return slices.ContainsFunc(prose.Read(passage, text.Blocks(sentence), nil).Directives, func(d fact.Directive) bool { return !d.Loose })
}
