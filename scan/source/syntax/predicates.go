package syntax

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/vetgate/vetgate/scan/text"
)

// A capture is one node of a match.
type capture struct {
	id uint32
	text.Range
}

// A predicate tests the text of each node of a capture. The binding's own filter
// compiles its expression anew for each match, and ignores #any-of?.
type predicate struct {
	subject   uint32
	isNegated bool
	// The text must match the pattern, or else be one of the words or that of the other capture.
	pattern *regexp.Regexp
	words   []string
	other   *uint32
}

func readPredicates(q *sitter.Query, pattern uint32, source string) (predicates []predicate, err error) {
	for _, steps := range q.PredicatesForPattern(pattern) {
		written, args := q.StringValueForId(steps[0].ValueId), steps[1:max(len(steps)-1, 1)]
		at := strings.Index(source, "#"+written)
		name, isNegated := strings.CutPrefix(written, "not-")
		if name != "eq?" && name != "match?" && name != "any-of?" {
			return nil, faultAt(source, at, "#%s is not one of #eq?, #match?, #any-of? and their #not- forms", written)
		} else if len(args) < 2 || args[0].Type != sitter.QueryPredicateStepTypeCapture {
			return nil, faultAt(source, at, "#%s needs a capture, and something to compare it with", written)
		}
		p := predicate{subject: args[0].ValueId, isNegated: isNegated}
		for _, arg := range args[1:] {
			switch {
			case arg.Type == sitter.QueryPredicateStepTypeString:
				p.words = append(p.words, q.StringValueForId(arg.ValueId))
			case name == "eq?":
				p.other = &arg.ValueId
			default:
				return nil, faultAt(source, at, "#%s compares a capture with strings only", written)
			}
		}
		if name == "match?" {
			if p.pattern, err = regexp.Compile(p.words[0]); err != nil {
				return nil, faultAt(source, max(strings.Index(source, `"`+p.words[0]+`"`), at), "%v", err)
			}
		}
		predicates = append(predicates, p)
	}
	return predicates, nil
}

func allHold(predicates []predicate, captures []capture, source string) bool {
	for _, p := range predicates {
		for _, c := range captures {
			if c.id == p.subject && p.test(c.Of(source), captures, source) == p.isNegated {
				return false
			}
		}
	}
	return true
}

func (p predicate) test(s string, captures []capture, source string) bool {
	switch {
	case p.pattern != nil:
		return p.pattern.MatchString(s)
	case p.other != nil:
		return slices.ContainsFunc(captures, func(c capture) bool { return c.id == *p.other && c.Of(source) == s })
	}
	return slices.Contains(p.words, s)
}

// outside returns, in order and once each, the ranges that lie in none of the excepted.
func outside(found, excepted []text.Range) []text.Range {
	inOrder := func(a, b text.Range) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) }
	slices.SortFunc(found, inOrder)
	slices.SortFunc(excepted, inOrder)
	var kept []text.Range
	covered := -1
	for _, r := range slices.Compact(found) {
		for ; len(excepted) > 0 && excepted[0].Start <= r.Start; excepted = excepted[1:] {
			covered = max(covered, excepted[0].End)
		}
		if r.End > covered {
			kept = append(kept, r)
		}
	}
	return kept
}
