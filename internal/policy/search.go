package policy

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/scan/text"
)

// mostInAFile bounds the matches of one pattern or literal in one file.
const mostInAFile = 100

// A search finds the matches of a text rule in a file's text. None is empty.
type search func(s string) []text.Range

func (r *reader) search(rule, pattern, literals *yaml.Node) search {
	switch {
	case (pattern == nil) == (literals == nil):
		r.failf(rule, "a text rule needs either a pattern or literals")
		return nil
	case pattern != nil:
		return r.patternSearch(pattern)
	}
	return literalSearch(each(r.filledList(literals, "literals"), func(n *yaml.Node) string { return text.LowerASCII(r.text(n, "a literal")) }))
}

func (r *reader) patternSearch(n *yaml.Node) search {
	if resolve(n).Kind == yaml.SequenceNode {
		r.failf(n, "pattern must be one regular expression; quote it, or put a list under \"literals\"")
	}
	// A block scalar ends in a line break that its author did not mean to match.
	pattern := strings.TrimSuffix(r.text(n, "pattern"), "\n")
	tree, err := syntax.Parse(pattern, syntax.Perl)
	var re *regexp.Regexp
	if err == nil {
		re, err = regexp.Compile("(?m)" + pattern)
	}
	if err != nil {
		r.failf(n, "pattern is not valid RE2: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		return nil
	}
	if canBeEmpty(tree.Simplify()) {
		r.failf(n, "pattern %q can match no text at all, and would report every file", pattern)
	}
	return func(s string) []text.Range {
		var matches []text.Range
		for _, m := range re.FindAllStringIndex(s, mostInAFile) {
			matches = append(matches, text.Range{Start: m[0], End: m[1]})
		}
		return matches
	}
}

// canBeEmpty reports whether a simplified expression has a match of no length.
func canBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, canBeEmpty)
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	default:
		return true
	}
}

// literalSearch finds words, given in lower case, in any case.
func literalSearch(words []string) search {
	return func(s string) []text.Range {
		s = text.LowerASCII(s)
		var matches []text.Range
		for _, word := range words {
			end := 0
			for range mostInAFile {
				i := strings.Index(s[end:], word)
				if i < 0 {
					break
				}
				end += i + len(word)
				matches = append(matches, text.Range{Start: end - len(word), End: end})
			}
		}
		return matches
	}
}
