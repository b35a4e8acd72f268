package hooksettings

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/vetgate/vetgate/scan/text"
)

// A layout is how a file breaks and indents its lines. One that is all on one line has neither.
type layout struct{ lineEnd, indent string }

var firstIndent = text.Lazy(`(?m)^([ \t]+)"`)

func layoutOf(content []byte) layout {
	l := layout{"\n", "  "}
	if bytes.Contains(content, []byte("\r\n")) {
		l.lineEnd = "\r\n"
	}
	if m := firstIndent().FindSubmatch(content); m != nil {
		l.indent = string(m[1])
	} else if content = bytes.TrimSpace(content); len(content) > len("{}") && !bytes.Contains(content, []byte("\n")) {
		return layout{}
	}
	return l
}

func (l layout) newLine(depth int) hujson.Extra {
	return hujson.Extra(l.lineEnd + strings.Repeat(l.indent, depth))
}

// parse reads JSON that is known to be sound.
func parse(json string) hujson.Value {
	v, _ := hujson.Parse([]byte(json + "\n"))
	return v
}

// get returns an object's member, or nil. Of repeated keys the last counts, as in the clients.
func get(v hujson.ValueTrimmed, key string) hujson.ValueTrimmed {
	if object, ok := v.(*hujson.Object); ok {
		for _, m := range slices.Backward(object.Members) {
			if m.Name.Value.(hujson.Literal).String() == key {
				return m.Value.Value
			}
		}
	}
	return nil
}

// member returns an object's member, which lies at depth. One that is absent is added, with the value initial.
func (l layout) member(object *hujson.Object, depth int, key, initial string) hujson.ValueTrimmed {
	if get(object, key) == nil {
		l.add(object, depth, key, parse(initial))
	}
	return get(object, key)
}

func (l layout) add(object *hujson.Object, depth int, key string, v hujson.Value) {
	m := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}, Value: l.laidOut(v, depth)}
	if l.indent != "" {
		m.Value.BeforeExtra = hujson.Extra(" ")
	}
	object.Members = appendItem(l, depth, object.Members, m, memberEnds, &object.AfterExtra)
}

func (l layout) push(list *hujson.Array, depth int, v hujson.Value) {
	list.Elements = appendItem(l, depth, list.Elements, l.laidOut(v, depth), elementEnds, &list.AfterExtra)
}

// laidOut builds a value anew, as the file would have it at depth.
func (l layout) laidOut(v hujson.Value, depth int) hujson.Value {
	switch v := v.Value.(type) {
	case *hujson.Object:
		object := new(hujson.Object)
		for _, m := range v.Members {
			l.add(object, depth+1, m.Name.Value.(hujson.Literal).String(), m.Value)
		}
		return hujson.Value{Value: object}
	case *hujson.Array:
		list := new(hujson.Array)
		for _, item := range v.Elements {
			l.push(list, depth+1, item)
		}
		return hujson.Value{Value: list}
	}
	return hujson.Value{Value: v.Value}
}

// ends gives the values with which an item of an object or a list starts and ends.
type ends[T any] func(*T) (first, last *hujson.Value)

func memberEnds(m *hujson.ObjectMember) (first, last *hujson.Value) { return &m.Name, &m.Value }

func elementEnds(v *hujson.Value) (first, last *hujson.Value) { return v, v }

// appendItem adds an item after any comments in closing, the text before the closing bracket.
func appendItem[T any](l layout, depth int, items []T, item T, of ends[T], closing *hujson.Extra) []T {
	first, last := of(&item)
	comments, space := splitComments(*closing)
	first.BeforeExtra, *closing = slices.Concat(comments, l.newLine(depth)), space
	if len(items) == 0 && len(space) == 0 {
		*closing = l.newLine(depth - 1)
	}
	if hasTrailingComma(items, of) {
		last.AfterExtra = hujson.Extra{}
	}
	return append(items, item)
}

func dropMembers(object *hujson.Object, drops func(*hujson.Value) bool) {
	object.Members = dropItems(object.Members, memberEnds, &object.AfterExtra, drops)
}

func dropElements(list *hujson.Array, drops func(*hujson.Value) bool) {
	list.Elements = dropItems(list.Elements, elementEnds, &list.AfterExtra, drops)
}

// dropItems undoes appendItem. The comments before an item stay.
func dropItems[T any](items []T, of ends[T], closing *hujson.Extra, drops func(*hujson.Value) bool) []T {
	for i := range slices.Backward(items) {
		first, last := of(&items[i])
		if !drops(last) {
			continue
		}
		following := closing
		if i+1 < len(items) {
			next, _ := of(&items[i+1])
			following = &next.BeforeExtra
		} else if i > 0 {
			// The item before becomes the last, and has a comma only if this one had.
			if _, previous := of(&items[i-1]); hasTrailingComma(items, of) {
				previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...)
			} else {
				*closing, previous.AfterExtra = slices.Concat(previous.AfterExtra, *closing), nil
			}
		}
		comments, _ := splitComments(first.BeforeExtra)
		if bytes.Contains(comments, []byte("//")) && !bytes.HasPrefix(*following, []byte("\n")) && !bytes.HasPrefix(*following, []byte("\r\n")) {
			comments = first.BeforeExtra // with the line end that closes it
		}
		*following = slices.Concat(comments, *following)
		if items = slices.Delete(items, i, i+1); len(items) == 0 && isBlank(*closing) {
			*closing = nil
		}
	}
	return items
}

// hasTrailingComma reads hujson's sign of one: the last item has text after it, if only none.
func hasTrailingComma[T any](items []T, of ends[T]) bool {
	if len(items) == 0 {
		return false
	}
	_, last := of(&items[len(items)-1])
	return last.AfterExtra != nil
}

func splitComments(extra hujson.Extra) (comments, space hujson.Extra) {
	comments = bytes.TrimRight(extra, " \t\r\n")
	return comments, extra[len(comments):]
}

func isBlank(extra hujson.Extra) bool { return len(bytes.TrimSpace(extra)) == 0 }
