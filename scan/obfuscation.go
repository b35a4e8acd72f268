package scan

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var obfuscationLiterals = []string{"_0x*", "function(p,a,c,k,e,*", "__pyarmor__", "[][(![]+[])", "(![]+[])[", "ﾟωﾟ"}

// findObfuscation tells an obfuscator's output from a minifier's, which only shortens.
func (r *reading) findObfuscation() {
	const manyHexNames = 25
	f := r.file
	hexNames := 0
	for _, start := range r.hits[text.TopicObfuscation] {
		detail := "a packer's or an obfuscator's wrapper"
		if strings.HasPrefix(f.Text[start:], "_0x") {
			if hexNames++; hexNames != manyHexNames {
				continue
			}
			detail = "names that an obfuscator has replaced with hexadecimal numbers"
		} else if start > 0 && strings.ContainsAny(f.Text[start-1:start], "\"'`") {
			continue // a detector's pattern
		}
		r.Oddities = append(r.Oddities, fact.Oddity{Kind: fact.Obfuscated, At: f.Span(start, start+len("_0x")), Detail: detail})
		break
	}
	r.findCodeOffScreen()
	if f.Language == fact.Python {
		r.findOddEncoding()
	}
}

var (
	screenOfBlanks = strings.Repeat(" ", 160)
	opensStatement = text.Lazy(`^;?\s*((import|from|var|let|const|function) |[(!]*[\w$.]+ ?[(\[=,])`)
)

// findCodeOffScreen finds a statement that blanks have pushed past the edge of an editor, behind another.
func (r *reading) findCodeOffScreen() {
	s := r.file.Text
	for rest := s; ; {
		before, after, found := strings.Cut(rest, screenOfBlanks)
		if !found {
			return
		}
		rest = strings.TrimLeft(after, " ")
		follows := strings.HasPrefix(rest, ";") || strings.HasSuffix(before, ";") || strings.HasSuffix(before, "}")
		if statement := opensStatement().FindString(rest[:min(len(rest), len(screenOfBlanks))]); follows && statement != "" {
			start := len(s) - len(rest)
			r.Oddities = append(r.Oddities, fact.Oddity{Kind: fact.Obfuscated, At: r.file.Span(start, start+len(statement)), Detail: "code that is pushed off the screen by a long run of spaces"})
			return
		}
	}
}

var codingLine = text.Lazy(`(?m)^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`)

// findOddEncoding reads the line by which Python can be told to decode its own
// source, in a way that turns a comment into code.
func (r *reading) findOddEncoding() {
	head := r.file.Text
	if lines := strings.SplitAfterN(head[:min(len(head), 4096)], "\n", 3); len(lines) == 3 {
		head = lines[0] + lines[1]
	}
	if !strings.Contains(head, "coding") {
		return
	}
	m := codingLine().FindStringSubmatchIndex(head)
	if m == nil {
		return
	}
	encoding := strings.ToLower(head[m[2]:m[3]])
	plain := []string{"utf-8", "utf8", "utf_8", "ascii", "us-ascii", "latin", "iso-8859", "cp125", "windows-", "gb", "euc", "big5"}
	if !slices.ContainsFunc(plain, func(prefix string) bool { return strings.HasPrefix(encoding, prefix) }) {
		r.Oddities = append(r.Oddities, fact.Oddity{Kind: fact.OddEncoding, At: r.file.Span(m[2], m[3]), Detail: encoding})
	}
}
