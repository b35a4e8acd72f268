package document

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A jsonReader reads JSON with comments and trailing commas, as most clients do, or else
// JSON5. It stops at its first error, and from then on reads nothing.
type jsonReader struct {
	dialect
	text   fact.Snippet
	rest   string
	values int
	err    error
}

// A dialect says what is white space, and what ends a comment.
type dialect struct{ name, spaces, lineEnds string }

var (
	plainJSON = dialect{"JSON", " \t\n\r", "\n"}
	json5     = dialect{"JSON5", " \t\n\r\u00a0\u2028\u2029", "\n\r\u2028\u2029"}
)

// ParseJSON5 reads JSON with bare keys, single quotes, comments and trailing commas.
func ParseJSON5(text fact.Snippet) (*Value, error) { return parseJSON(text, json5) }

func parseJSON(text fact.Snippet, d dialect) (*Value, error) {
	r := &jsonReader{dialect: d, text: text, rest: text.Text}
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

func (r *jsonReader) offset() int { return len(r.text.Text) - len(r.rest) }

func (r *jsonReader) fail() {
	if r.err == nil {
		// The text itself may be a secret, so it is not quoted.
		read := r.text.Text[:r.offset()]
		r.err = fmt.Errorf("line %d, column %d: it is not valid %s", 1+strings.Count(read, "\n"), len(read)-strings.LastIndexByte(read, '\n'), r.name)
	}
	r.rest = ""
}

func (r *jsonReader) skipSpace() {
	for {
		r.rest = strings.TrimLeft(r.rest, r.spaces)
		switch {
		case strings.HasPrefix(r.rest, "//"):
			r.upTo(r.lineEnds)
		case strings.HasPrefix(r.rest, "/*") && strings.Contains(r.rest[len("/*"):], "*/"):
			_, r.rest, _ = strings.Cut(r.rest[len("/*"):], "*/")
		default:
			return
		}
	}
}

// upTo consumes the text before the first of stops.
func (r *jsonReader) upTo(stops string) string {
	taken := r.rest
	if i := strings.IndexAny(taken, stops); i >= 0 {
		taken = taken[:i]
	}
	r.rest = r.rest[len(taken):]
	return taken
}

func (r *jsonReader) accept(mark string) (found bool) {
	r.skipSpace()
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

func (r *jsonReader) value(depth int) *Value {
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

func (r *jsonReader) child(of Kind, depth int) *Value {
	if of == List {
		return r.value(depth)
	}
	if r.dialect == plainJSON && !strings.HasPrefix(r.rest, `"`) {
		r.fail()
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
func (r *jsonReader) scalar() *Value {
	v, start, from := new(Value), r.offset(), r.rest
	if quote := r.rest[:min(1, len(r.rest))]; quote == `"` || quote == "'" {
		r.rest = r.rest[1:]
		v.Text = r.unescaped(quote)
		v.At = r.text.Locate(start+1, r.offset())
		if !r.accept(quote) {
			r.fail()
		}
	} else {
		v.Text = r.unescaped(`,:/()[]{}"'` + r.spaces)
		v.At = r.text.Locate(start, r.offset())
		switch v.Text {
		case "":
			r.fail()
		case "null":
			v.Kind, v.Text = Null, ""
		}
	}
	// JSON is stricter, and joins the halves of a surrogate pair.
	if written := from[:len(from)-len(r.rest)]; r.dialect == plainJSON && r.err == nil {
		if !json.Valid([]byte(written)) || strings.Contains(written, `\`) && json.Unmarshal([]byte(written), &v.Text) != nil {
			r.rest = from
			r.fail()
		}
	}
	return v
}

// unescaped reads up to the first of stops. An unknown escape is the character itself.
func (r *jsonReader) unescaped(stops string) string {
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
