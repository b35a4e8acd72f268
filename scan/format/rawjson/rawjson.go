// Package rawjson reads JSON objects no deeper than is asked for, and writes JSON without escaping HTML.
package rawjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
)

// An Object is a JSON object read by exact key. Decoding into a struct ignores
// case, which would let a publisher's "Dist" replace the registry's "dist".
type Object map[string]json.RawMessage

// Lookup returns the value of the first of the keys that holds a T.
func Lookup[T any](o Object, keys ...string) (none T, isFound bool) {
	for _, key := range keys {
		var value *T
		if raw, ok := o[key]; ok && json.Unmarshal(raw, &value) == nil && value != nil {
			return *value, true
		}
	}
	return none, false
}

// Field is [Lookup] for a caller to whom the zero value will do.
func Field[T any](o Object, keys ...string) T {
	value, _ := Lookup[T](o, keys...)
	return value
}

// Has reports whether any of the keys is there.
func (o Object) Has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o[key] != nil })
}

// Notice reads a field that is false, true or a reason. It returns "" if the flag is unset.
func (o Object) Notice(key, fallback string) string {
	if Field[bool](o, key) {
		return fallback
	}
	return Field[string](o, key)
}

// Time returns the time stamp at key, or the zero time.
func (o Object) Time(key string) time.Time {
	return Field[time.Time](o, key).UTC()
}

// Text returns the string at the first of the keys that has one, or "".
func (o Object) Text(keys ...string) string { return Field[string](o, keys...) }

// Object returns the object at key, or nil.
func (o Object) Object(key string) Object { return Field[Object](o, key) }

// Encode spells a value and a line end. With no indent it takes one line.
func Encode(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Quote spells a string in a way that JSON, TOML and YAML share.
func Quote(s string) string {
	quoted, _ := Encode(s, "") // a string always encodes
	return string(bytes.TrimSpace(quoted))
}
