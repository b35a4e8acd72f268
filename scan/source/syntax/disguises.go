package syntax

import (
	"errors"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// Java and C# take a step before they parse, which the grammars do not. It can end a comment or a string unseen.

var (
	errEscape    = errors.New("an escape may end a comment or a string where the parser sees none")
	errCondition = errors.New("a comment or a string runs past the end of the #if that it opens in")
)

var (
	// javaEscape matches a line end, a quote, a backslash or a mark of a comment, as an escape.
	javaEscape = text.Lazy(`(?:^|[^\\])(?:\\\\)*\\u+00(?i:0a|0d|22|27|2a|2f|5c)`)
	// condition matches a line of C#'s #if.
	condition = text.Lazy(`(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b.*`)
	// commentOrString matches each of C#'s.
	commentOrString = text.Lazy(`//.*|(?s:/\*.*?\*/|"""+.*?"""+)|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
)

func (f *File) noteDisguises() {
	switch {
	case f.language == fact.Java && strings.Contains(f.source, "u00"):
		if m := javaEscape().FindStringIndex(f.source); m != nil {
			f.Failures = append(f.Failures, Failure{text.Range{Start: m[0], End: m[1]}, errEscape})
		}
	case f.language == fact.CSharp && strings.Contains(f.source, "endif"):
		for _, m := range commentOrString().FindAllStringIndex(f.source, -1) {
			if _, below, _ := strings.Cut(f.source[m[0]:m[1]], "\n"); below != "" {
				if first := condition().FindStringSubmatch(below); first != nil && first[1] != "if" {
					f.Failures = append(f.Failures, Failure{text.Range{Start: m[0], End: m[1]}, errCondition})
					return
				}
			}
		}
	}
}

var (
	directive        = text.Lazy(`(?m)^[ \t]*#(?:[ \t]*(?:if|elif|else|endif)\b|[:!]).*`)
	bodilessType     = text.Lazy(`(?m)^[\w \t]*\b(?:class|struct|interface) [^;{}"'/\n]*;\n`)
	nestedStrings    = text.Lazy(`\$"[^\n]*\$"[^\n]*`)
	qualifiedPattern = text.Lazy(`\b(?:instanceof|case) (?:\w+\.)+\w+\(`)
)

// respelled puts what is newer than the grammar as the grammar takes it, and keeps each offset. In C# that
// is an #if within a statement, a script's directives, a type with no body and an escape in an interpolated
// string within another; in Java, a record pattern's full name.
func respelled(language fact.Language, source string) string {
	switch language {
	case fact.CSharp:
		source = directive().ReplaceAllStringFunc(source, func(line string) string { return strings.Repeat(" ", len(line)) })
		source = nestedStrings().ReplaceAllStringFunc(source, strings.NewReplacer(`\\`, `\\`, `\'`, "__", `\n`, "__", `\r`, "__", `\t`, "__").Replace)
		return bodilessType().ReplaceAllStringFunc(source, func(line string) string { return strings.TrimSuffix(line, ";\n") + "{}" })
	case fact.Java:
		return qualifiedPattern().ReplaceAllStringFunc(source, strings.NewReplacer(".", "_").Replace)
	default:
		return source
	}
}
