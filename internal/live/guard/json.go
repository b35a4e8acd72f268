package guard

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

// A value is JSON as it was written, with no space around it. It is empty if it is absent.
type value []byte

func (v value) is(kind jsontext.Kind) bool { return jsontext.Value(v).Kind() == kind }

// isGiven is false for what is absent or null.
func (v value) isGiven() bool { return len(v) > 0 && !v.is(jsontext.KindNull) }

// text is what a string says, and is empty for anything else.
func (v value) text() string {
	if !v.is(jsontext.KindString) {
		return ""
	}
	said, _ := jsontext.AppendUnquote(nil, v) // what is not Unicode becomes U+FFFD
	return string(said)
}

func quote(s string) value {
	quoted, _ := jsontext.AppendQuote(nil, s)
	return quoted
}

// leniently leaves it to the two ends what they make of these, in the parts that the guard does not act on.
func leniently() jsontext.Options {
	return jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// visit reads an object's members, or an array's items, in one pass and without copying them. An item has no key.
func (v value) visit(each func(key, member value) bool) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(v), leniently())
	_, err := d.ReadToken()
	next := func() value {
		var read jsontext.Value
		if err == nil {
			read, err = d.ReadValue()
		}
		end := int(d.InputOffset())
		return v[end-len(read) : end : end]
	}
	for err == nil && d.PeekKind() != jsontext.KindEndObject && d.PeekKind() != jsontext.KindEndArray {
		var key value
		if v.is(jsontext.KindBeginObject) {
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

// members yields none unless v is an object.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(key, member value) bool) {
		if v.is(jsontext.KindBeginObject) {
			_ = v.visit(yield)
		}
	}
}

// items yields none unless v is an array.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v.is(jsontext.KindBeginArray) {
			_ = v.visit(func(_, item value) bool { return yield(item) })
		}
	}
}

// get returns an object's first member with a name.
func (v value) get(name string) value {
	for key, member := range v.members() {
		if key.text() == name {
			return member
		}
	}
	return nil
}

// pick returns an object's members with the names. It refuses an object in which parsers
// could disagree on one: some take the first of two and some the last, and some ignore case.
// With an error, it still returns those that it could read.
func (v value) pick(names ...string) (picked map[string]value, err error) {
	if !v.is(jsontext.KindBeginObject) {
		return nil, errNotObject
	}
	picked = map[string]value{}
	broken := v.visit(func(key, member value) bool {
		written := key.text()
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

// with returns an object with one member replaced, or left out if the replacement is absent.
func (v value) with(name string, replacement value) value {
	var members [][]byte
	for key, member := range v.members() {
		if key.text() == name {
			member = replacement
		}
		if member != nil {
			members = append(members, slices.Concat(key, value(":"), member))
		}
	}
	return enclose("{", members, "}")
}

func enclose(opener string, parts [][]byte, closer string) value {
	return slices.Concat([]byte(opener), bytes.Join(parts, []byte(",")), []byte(closer))
}
