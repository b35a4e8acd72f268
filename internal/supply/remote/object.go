package remote

import (
	"encoding/json"
	"time"
)

// An Object is a JSON object read by exact key. Decoding into a struct ignores
// case, which would let a publisher's "Dist" replace the registry's "dist".
type Object map[string]json.RawMessage

// Field returns the value at key, or the zero value if it is absent or not a T.
func Field[T any](o Object, key string) T {
	var value, zero T
	if json.Unmarshal(o[key], &value) != nil {
		return zero
	}
	return value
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

// Text returns the string at key, or "".
func (o Object) Text(key string) string { return Field[string](o, key) }

// Object returns the object at key, or nil.
func (o Object) Object(key string) Object { return Field[Object](o, key) }
