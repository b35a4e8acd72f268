package hook

import (
	"encoding/json"
	"slices"
)

// An object is a JSON object, read with exact keys and no deeper than is asked for.
type object map[string]json.RawMessage

// field returns the first of the keys whose value is a T.
func field[T any](o object, keys ...string) (T, bool) {
	for _, key := range keys {
		var value *T
		if raw, ok := o[key]; ok && json.Unmarshal(raw, &value) == nil && value != nil {
			return *value, true
		}
	}
	var none T
	return none, false
}

// part returns a part of a tool's input, however the client spells it.
func part[T any](input object, name string) (T, bool) {
	return field[T](input, listOf("fields").row(name)...)
}

func (o object) text(keys ...string) string {
	s, _ := field[string](o, keys...)
	return s
}

func (o object) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o[key] != nil })
}

// nested returns an object that may also have been sent as a string of JSON.
func (o object) nested(keys ...string) object {
	inner, ok := field[object](o, keys...)
	if !ok && json.Unmarshal([]byte(o.text(keys...)), &inner) != nil {
		return nil
	}
	return inner
}
