package secret

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// Code often ends a string with a name, and joins the value to it: "Bearer " + token.
// The quote after the name then closes a string, and what follows it is code.

var (
	// operator matches what code puts after a string.
	operator = text.Lazy(`^\s*(?:[-+.,%&|;)\]}]|<<|(?:if|or|and|in)\s)`)
	// opensString matches the text ahead of a quote that opens a string.
	opensString = text.Lazy(`(?:^|[\s(\[{,=:+])[bfru$@]?$`)
	// onlyJoins matches all that lies between two strings that are made one.
	onlyJoins = text.Lazy(`^\s*(?:\+|\.\.?|&|\|\||<<)\s*$`)
	// inCode matches a string, whose text is a group, or a word.
	inCode = text.Lazy("'([^']*)'?|\"([^\"]*)\"?|`([^`]*)`?|[^\\s'\"`()\\[\\]{},;+]+")
)

// isAfterString reports whether what was read as a string is the code that follows one. A password may
// start with a sign too, and a text inside a string, so both its shape and the quotes before it must say so.
func (f *finder) isAfterString(r text.Range) bool {
	const reach = 256
	if r.Start >= r.End {
		return false
	}
	quote, code := f.quoteBefore(r.Start), r.Of(f.s)
	isOneWord := f.quoteAt(r.End) == quote && !strings.ContainsAny(code, " \t") && !strings.ContainsAny(code[len(code)-1:], "[(+,")
	if quote == "" || quote == string(wordQuote) || isOneWord || !operator().MatchString(code) {
		return false
	}
	end := r.Start - len(quote)
	start, _ := text.LineAround(f.s, end, reach)
	before := f.s[min(start, end):end]
	if i := strings.LastIndex(before, `; "`); i >= 0 { // a message's quotation, as it was straightened
		before = before[i+len(`; "`):]
	}
	return strings.Count(before, quote)%2 == 1 && opensString().MatchString(before[:strings.LastIndex(before, quote)])
}

// offerInCode offers the strings that code joins to a name, but for those that name a value in turn.
func (f *finder) offerInCode(r text.Range, p place) {
	code := r.Of(f.s)
	for _, m := range inCode().FindAllStringSubmatchIndex(code, -1) {
		start, end := max(m[2], m[4], m[6]), max(m[3], m[5], m[7])
		if start < 0 {
			if word := code[m[0]:m[1]]; isGenerated(word) || isOpaque(word) || isOdd(word) && !strings.Contains(word, ".") && f.at(r.Start+m[1]) != '(' {
				f.add(r.Start+m[0], r.Start+m[1], false)
			}
			continue
		}
		literal, bracket := code[start:end], f.at(r.Start+m[0]-1)
		if isName := (bracket == '[' || bracket == '(') && (isVariableName(literal) || placeOf(literal) != nowhere); !isName || isOdd(literal) {
			f.offerValue(text.Range{Start: r.Start + start, End: r.Start + end}, p)
		}
	}
	if onlyJoins().MatchString(code) && f.quoteAt(r.End) != "" {
		f.offerValue(f.valueAt(r.End, "").Range, p)
	}
}
