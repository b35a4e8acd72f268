package jsonrpc

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	errBroken    = errors.New("it is broken JSON")
	errNotObject = errors.New("it is not a JSON object")
	errAmbiguous = errors.New("it repeats a key, or has one in another case")
)

// A Value is JSON as it was written, with no space around it. It is empty if it is absent.
type Value []byte

func (v Value) is(kind jsontext.Kind) bool { return jsontext.Value(v).Kind() == kind }

// IsString goes by how v opens.
func (v Value) IsString() bool { return v.is(jsontext.KindString) }

// IsObject goes by how v opens.
func (v Value) IsObject() bool { return v.is(jsontext.KindBeginObject) }

// IsArray goes by how v opens.
func (v Value) IsArray() bool { return v.is(jsontext.KindBeginArray) }

// IsGiven is false for what is absent or null.
func (v Value) IsGiven() bool { return len(v) > 0 && !v.is(jsontext.KindNull) }

// Text is what a string says, and is empty for anything else.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	said, _ := jsontext.AppendUnquote(nil, v) // what is not Unicode becomes U+FFFD
	return string(said)
}

// Plain is a string's own text, and any other value as it is written.
func (v Value) Plain() string {
	if v.IsString() {
		return v.Text()
	}
	return string(v)
}

// Quote writes a string.
func Quote(s string) Value {
	quoted, _ := jsontext.AppendQuote(nil, s)
	return quoted
}

// leniently leaves it to the two ends what they make of these, in the parts that are only passed on.
func leniently() jsontext.Options {
	return jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// visit reads an object's members, or an array's items, in one pass and without copying them. An item has no key.
func (v Value) visit(each func(key, member Value) bool) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(v), leniently())
	_, err := d.ReadToken()
	next := func() Value {
		var read jsontext.Value
		if err == nil {
			read, err = d.ReadValue()
		}
		end := int(d.InputOffset())
		return v[end-len(read) : end : end]
	}
	for err == nil && d.PeekKind() != jsontext.KindEndObject && d.PeekKind() != jsontext.KindEndArray {
		var key Value
		if v.IsObject() {
			key = next()
		}
		if member := next(); err == nil && !each(key, member) {
			return nil
		}
	}
	if _, closing := d.ReadToken(); err != nil || closing != nil || int(d.InputOffset()) < len(v) {
		return errBroken
	}
	return nil
}

// Members yields an object's by name, and none for any other value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(name string, member Value) bool) {
		if v.IsObject() {
			_ = v.visit(func(key, member Value) bool { return yield(key.Text(), member) })
		}
	}
}

// Items yields none unless v is an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsArray() {
			_ = v.visit(func(_, item Value) bool { return yield(item) })
		}
	}
}

// Get returns an object's first member with a name.
func (v Value) Get(name string) Value {
	for key, member := range v.Members() {
		if key == name {
			return member
		}
	}
	return nil
}

// Pick returns an object's members with the names. It refuses an object in which parsers
// could disagree on one: some take the first of two and some the last, and some ignore case.
// With an error, it still returns those that it could read.
func (v Value) Pick(names ...string) (picked map[string]Value, err error) {
	if !v.IsObject() {
		return nil, errNotObject
	}
	picked = map[string]Value{}
	broken := v.visit(func(key, member Value) bool {
		written := key.Text()
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, written) })
		if i >= 0 && (names[i] != written || picked[written] != nil) {
			err = errAmbiguous
		} else if i >= 0 {
			picked[written] = member
		}
		return true
	})
	return picked, cmp.Or(broken, err)
}

// With returns an object with one member replaced, or left out if the replacement is absent.
func (v Value) With(name string, replacement Value) Value {
	var members [][]byte
	_ = v.visit(func(key, member Value) bool {
		if key.Text() == name {
			member = replacement
		}
		if member != nil {
			members = append(members, slices.Concat(key, Value(":"), member))
		}
		return true
	})
	return enclose("{", members, "}")
}

// Array writes a list.
func Array(items [][]byte) Value { return enclose("[", items, "]") }

func enclose(opener string, parts [][]byte, closer string) Value {
	return slices.Concat([]byte(opener), bytes.Join(parts, []byte(",")), []byte(closer))
}
