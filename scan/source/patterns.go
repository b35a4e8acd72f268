package source

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// A regular expression is judged by what it does to hostile text, and not by how it is spelt.

// patternOf returns the expression that a literal, a string or a compiled pattern holds.
func patternOf(v *value) string {
	const longest = 256
	for _, v := range v.options() {
		if v.madeBy != nil && flawTable().compilers[v.madeBy.name] {
			v = v.madeBy.arg(0)
		}
		if v != nil && v.kind != isConstant && v.text != "" && len(v.text) <= longest && !steers(v) {
			return strings.ReplaceAll(v.text, `\Z`, `\z`)
		}
	}
	return ""
}

// isPattern reports whether v is a regular expression, whichever of its choices it is.
func isPattern(v *value) bool {
	return v != nil && !slices.ContainsFunc(v.options(), func(v *value) bool {
		return (v.kind != notText || v.text == "") && (v.madeBy == nil || v.madeBy.name != "RegExp")
	})
}

// patternClears holds the flaws that a pattern clears: in the text that it matches, and in the text that it does not.
type patternClears struct{ admits, catches flaws }

// clearedBy compiles a pattern once, however many calls reach it.
func (in *interpreter) clearedBy(pattern string) patternClears {
	v, isKnown := in.patterns[pattern]
	if !isKnown {
		compiled, _ := regexp.Compile(pattern) // nil for another dialect's syntax
		v = patternClears{admits(pattern, compiled), catches(compiled)}
		in.patterns[pattern] = v
	}
	return v
}

// admits returns the flaws that no text which matches can cause.
func admits(pattern string, compiled *regexp.Regexp) (clears flaws) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil && strings.HasPrefix(pattern, "^") { // a look-ahead, which is there to be strict
		return anyFlaw &^ shellFlaw
	} else if err != nil || !isAnchored(tree, syntax.OpBeginText) {
		return 0
	}
	if compiled != nil && !compiled.MatchString("--a=b") {
		clears = optionFlaw | when(strings.Contains(pattern, `\.`), hostFlaw)
	}
	if isAnchored(tree, syntax.OpEndText) {
		lacks := func(characters string) bool {
			return !strings.ContainsFunc(characters, func(r rune) bool { return consumes(tree, r) })
		}
		clears |= when(lacks(";|&$`"), shellFlaw) | when(lacks("/") || lacks("."), pathFlaw) | when(lacks("'("), queryFlaw) | when(lacks("/"), hostFlaw)
	}
	return clears
}

// isAnchored reports whether every match touches one end of the text.
func isAnchored(tree *syntax.Regexp, end syntax.Op) bool {
	switch {
	case tree.Op == syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, end) })
	case tree.Op == syntax.OpConcat && end == syntax.OpEndText:
		return isAnchored(tree.Sub[len(tree.Sub)-1], end)
	case tree.Op == syntax.OpConcat, tree.Op == syntax.OpCapture:
		return isAnchored(tree.Sub[0], end)
	}
	return tree.Op == end
}

// consumes reports whether a match may hold a character.
func consumes(tree *syntax.Regexp, r rune) bool {
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(tree.Rune, r)
	case syntax.OpCharClass:
		for span := range slices.Chunk(tree.Rune, 2) {
			if span[0] <= r && r <= span[1] {
				return true
			}
		}
	default:
	}
	return slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return consumes(sub, r) })
}

// catches returns the flaws of which a pattern finds every sample, while it lets plain text be.
func catches(compiled *regexp.Regexp) (clears flaws) {
	if compiled == nil || compiled.MatchString("a") {
		return 0
	}
	for flaw, samples := range flawTable().samples {
		clears |= when(!slices.ContainsFunc(samples, func(sample string) bool { return !compiled.MatchString(sample) }), flaw)
	}
	return clears
}
