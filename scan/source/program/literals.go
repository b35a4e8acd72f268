package program

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// unescape reads the backslash escapes that the languages share. With raw set,
// \x80 and above are bytes rather than code points.
func unescape(s string, raw bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for {
		plain, rest, found := strings.Cut(s, `\`)
		b.WriteString(plain)
		if !found || rest == "" {
			return b.String()
		}
		if digits, ok := strings.CutPrefix(rest, "u{"); ok {
			digits, _, _ = strings.Cut(digits[:min(len(digits), 8)], "}")
			if code, err := strconv.ParseUint(digits, 16, 21); err == nil {
				b.WriteRune(rune(code))
				s = rest[min(len("u{}")+len(digits), len(rest)):]
				continue
			}
		}
		r, multibyte, tail, err := strconv.UnquoteChar(s[len(plain):], 0)
		switch {
		case err != nil && rest[0] == '\n':
			tail = rest[1:]
		case err != nil && strings.IndexByte("\"'`$/", rest[0]) >= 0:
			b.WriteByte(rest[0])
			tail = rest[1:]
		case err != nil:
			b.WriteByte('\\')
			tail = rest
		case raw && !multibyte:
			b.WriteByte(byte(r))
		default:
			b.WriteRune(r)
		}
		s = tail
	}
}

// identifier returns a name as its interpreter reads it, through JavaScript's
// escapes and Python's compatibility letters.
func identifier(n syntax.Node) string {
	name := n.Text()
	for i := range len(name) {
		if name[i] == '\\' || name[i] > '~' {
			return norm.NFKC.String(unescape(name, false))
		}
	}
	return name
}

// quoted makes the String of the bytes of n that lie between two offsets from
// its start, so that a place in the text is a place in the file.
func quoted(n syntax.Node, from, to int, decode func(string) string) *Node {
	to = max(from, to)
	s := build(String, n, "")
	if source := n.Text(); to <= len(source) {
		s.Text, s.Start, s.End = decode(source[from:to]), s.Start+int32(from), s.Start+int32(to)
	}
	return s
}

// interpolated lowers a string with expressions in it. Its text lies between
// the offsets from and to, around the children of type part.
func interpolated(n syntax.Node, from, to int, part string, decode func(string) string, lower lowering) *Node {
	base, _ := n.Range()
	var pieces []*Node
	for child := range n.Children() {
		if start, end := child.Range(); child.Type() == part {
			pieces = append(pieces, quoted(n, from, start-base, decode), lower(expressionIn(child)))
			from = end - base
		}
	}
	if pieces == nil {
		return quoted(n, from, to, decode)
	}
	return build(Concat, n, "", append(pieces, quoted(n, from, to, decode))...)
}

// expressionIn returns that of an interpolation, which in C# has its braces as children too.
func expressionIn(part syntax.Node) syntax.Node {
	for child := range part.Children() {
		if child.Type() != "interpolation_brace" {
			return child
		}
	}
	return syntax.Node{}
}

func cooked(s string) string   { return unescape(s, false) }
func verbatim(s string) string { return s }

// whileLoop lowers a loop with a condition, which is absent where it is always true.
func whileLoop(n, condition, body syntax.Node, lower lowering) *Node {
	form := ""
	switch strings.ToLower(strings.Trim(condition.Text(), "(); ")) {
	case "", "true", "1", "!0":
		const longestToJudge = 4 << 10
		// A loop that stops only once something fails runs until the machine gives out.
		source := strings.ToLower(body.Text()[:min(len(body.Text()), longestToJudge)])
		tried, handled, _ := strings.Cut(strings.Replace(source, "catch", "except", 1), "except")
		stopsOnFailure := strings.Count(handled, "\n") <= 2 && !text.ContainsAny(tried, "break", "return", "raise", "throw", "exit")
		if len(source) < longestToJudge && stopsOnFailure && !text.ContainsAny(source, "sleep", "wait", "yield", "accept", "recv", "read", "input", "select", "queue", "<-") {
			form = Endless
		}
	}
	return build(Loop, n, form, nil, lower(condition), lower(body))
}
