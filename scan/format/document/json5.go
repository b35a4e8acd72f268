package document

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A json5Reader stops at its first error, and from then on reads nothing.
type json5Reader struct {
	text   fact.Snippet
	rest   string
	values int
	err    error
}

// ParseJSON5 reads JSON with bare keys, single quotes, comments and trailing commas.
func ParseJSON5(text fact.Snippet) (*Value, error) {
	r := &json5Reader{text: text, rest: text.Text}
	root := r.value(0)
	r.skipSpace()
	if r.rest != "" {
		r.fail()
	}
	if r.err != nil {
		return nil, r.err
	}
	return root, nil
}

func (r *json5Reader) offset() int { return len(r.text.Text) - len(r.rest) }

func (r *json5Reader) fail() {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: it is not JSON5", 1+strings.Count(r.text.Text[:r.offset()], "\n"))
	}
	r.rest = ""
}

// lineEnds are those of JavaScript, each of which ends a comment.
const lineEnds = "\n\r\u2028\u2029"

func (r *json5Reader) skipSpace() {
	for {
		r.rest = strings.TrimLeft(r.rest, " \t\u00a0"+lineEnds)
		switch {
		case strings.HasPrefix(r.rest, "//"):
			r.upTo(lineEnds)
		case strings.HasPrefix(r.rest, "/*"):
			_, r.rest, _ = strings.Cut(r.rest[len("/*"):], "*/")
		default:
			return
		}
	}
}

// upTo consumes the text before the first of stops.
func (r *json5Reader) upTo(stops string) string {
	taken := r.rest
	if i := strings.IndexAny(taken, stops); i >= 0 {
		taken = taken[:i]
	}
	r.rest = r.rest[len(taken):]
	return taken
}

func (r *json5Reader) accept(mark string) (found bool) {
	r.skipSpace()
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

func (r *json5Reader) value(depth int) *Value {
	if depth > maxDepth {
		r.err, r.rest = errTooDeep, ""
	} else if r.values++; r.values > maxValues {
		r.err, r.rest = errTooMany, ""
	}
	r.skipSpace()
	start := r.offset()
	v, closer := &Value{Kind: List}, "]"
	if r.accept("{") {
		v.Kind, closer = Map, "}"
	} else if !r.accept("[") {
		return r.scalar()
	}
	for r.err == nil && !r.accept(closer) {
		v.Children = append(v.Children, r.child(v.Kind, depth+1))
		if !r.accept(",") && !strings.HasPrefix(r.rest, closer) {
			r.fail()
		}
	}
	v.At = r.text.Locate(start, r.offset())
	return v
}

func (r *json5Reader) child(of Kind, depth int) *Value {
	if of == List {
		return r.value(depth)
	}
	key := r.scalar()
	if !r.accept(":") {
		r.fail()
	}
	member := r.value(depth)
	member.Key, member.KeyAt = key.Text, key.At
	return member
}

// scalar reads a string or a bare word: a key, a number or a constant.
func (r *json5Reader) scalar() *Value {
	start := r.offset()
	if quote := r.rest[:min(1, len(r.rest))]; quote == `"` || quote == "'" {
		r.rest = r.rest[1:]
		v := &Value{Text: r.unescaped(quote)}
		v.At = r.text.Locate(start+1, r.offset())
		if !r.accept(quote) {
			r.fail()
		}
		return v
	}
	v := &Value{Text: r.unescaped(` ,:/()[]{}"'` + "\t" + lineEnds)}
	v.At = r.text.Locate(start, r.offset())
	switch v.Text {
	case "":
		r.fail()
	case "null":
		v.Kind, v.Text = Null, ""
	}
	return v
}

// unescaped reads up to the first of stops. An unknown escape is the character itself.
func (r *json5Reader) unescaped(stops string) string {
	var b strings.Builder
	for stops += `\`; ; {
		b.WriteString(r.upTo(stops))
		if len(r.rest) < 2 || r.rest[0] != '\\' {
			return b.String()
		}
		if c, _, rest, err := strconv.UnquoteChar(r.rest, 0); err == nil && strings.IndexByte("bfnrtvxu", r.rest[1]) >= 0 {
			b.WriteRune(c)
			r.rest = rest
		} else {
			b.WriteString(strings.Trim(r.rest[1:2], "\n"))
			r.rest = r.rest[2:]
		}
	}
}
