package pdf

import (
	"encoding/hex"
	"iter"
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// An operand is a string, a name, a number or a bracket in a page's content or a font's map.
type operand struct {
	kind   byte // '(', '/', '0', '[' or ']'
	text   string
	number float64
}

const (
	blanks     = "\x00\t\n\f\r "
	delimiters = blanks + "()<>[]{}/%"
)

// operations yields each operator with the operands before it.
func (r *reader) operations(content string) iter.Seq2[string, []operand] {
	return func(yield func(string, []operand) bool) {
		const mostOperands = 1 << 18
		var operands []operand
		for s := strings.TrimLeft(content, blanks); s != "" && r.left > 0; s = strings.TrimLeft(s, blanks) {
			var o operand
			switch o, s = nextToken(s); {
			case len(operands) > mostOperands:
				r.left = 0
			case o.kind != 0:
				operands = append(operands, o)
			case o.text == "ID": // a picture's bytes
				s, operands = afterPicture(s), operands[:0]
			case o.text != "":
				if !yield(o.text, operands) {
					return
				}
				operands = operands[:0]
			}
		}
	}
}

// nextToken gives an operator no kind, and what means nothing here no text either.
func nextToken(s string) (token operand, rest string) {
	switch s[0] {
	case '%':
		return token, s[endOf(s, "\r\n"):]
	case '(':
		end := endOfString(s)
		plain, _ := types.Unescape(s[1:end]) // it keeps what it does not know
		return operand{kind: '(', text: string(plain)}, s[min(end+1, len(s)):]
	case '<':
		if strings.HasPrefix(s, "<<") {
			return token, s[2:]
		}
		digits, rest, _ := strings.Cut(s[1:], ">")
		plain, _ := hex.DecodeString(strings.Join(strings.Fields(digits), "") + "0") // an odd last digit is the upper half of a byte
		return operand{kind: '(', text: string(plain)}, rest
	case '[', ']':
		return operand{kind: s[0]}, s[1:]
	case ')', '>', '{', '}':
		return token, s[1:]
	}
	end := endOf(s, delimiters)
	if s[0] == '/' {
		name, _ := types.DecodeName(s[1:end])
		return operand{kind: '/', text: name}, s[end:]
	}
	if strings.IndexByte("+-.0123456789", s[0]) >= 0 {
		number, _ := strconv.ParseFloat(s[:end], 64)
		return operand{kind: '0', number: number}, s[end:]
	}
	return operand{text: s[:end]}, s[end:]
}

// endOf returns the offset of the first of some bytes after the first byte, or the length.
func endOf(s, ends string) int {
	if i := strings.IndexAny(s[1:], ends); i >= 0 {
		return i + 1
	}
	return len(s)
}

// endOfString returns the offset of the bracket that closes the first one, or the length.
func endOfString(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(s)
}

func afterPicture(s string) string {
	for found := true; found; {
		if _, s, found = strings.Cut(s, "EI"); s != "" && strings.IndexByte(blanks, s[0]) >= 0 {
			break
		}
	}
	return s
}
