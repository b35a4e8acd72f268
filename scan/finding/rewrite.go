package finding

import (
	"reflect"
	"slices"
	"strings"
)

// Rewrite returns a deep copy of the report, with each string as change gives
// it and no nil list or map. field is the name of the field that holds the
// string. It goes by reflection, so that a new field cannot be forgotten.
func (r *Report) Rewrite(change func(field, s string) string) *Report {
	rewritten := *r
	// The tools of a large server repeat the same few descriptions, so each is changed once.
	const shortestKept = 32
	changed := map[[2]string]string{}
	once := func(field, s string) string {
		if len(s) < shortestKept {
			return change(field, s)
		}
		key := [2]string{field, s}
		if _, known := changed[key]; !known {
			changed[key] = change(field, s)
		}
		return changed[key]
	}
	rewriter(once).rewrite("", reflect.ValueOf(&rewritten).Elem())
	return &rewritten
}

type rewriter func(field, s string) string

// rewrite changes v in place, first copying whatever v shares with its original.
func (change rewriter) rewrite(field string, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(change(field, v.String()))
	case reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() {
				change.rewrite(member.Name, value)
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(change.copyOf(field, v.Elem()).Addr())
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			change.rewrite(field, v.Index(i))
		}
	case reflect.Map:
		// Two keys can change to the same text. In order, the same one always wins.
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		changed := reflect.MakeMap(v.Type())
		for _, key := range keys {
			changed.SetMapIndex(change.copyOf(field, key), change.copyOf(field, v.MapIndex(key)))
		}
		v.Set(changed)
	default: // Numbers and booleans hold no text.
	}
}

func (change rewriter) copyOf(field string, v reflect.Value) reflect.Value {
	changed := reflect.New(v.Type()).Elem()
	changed.Set(v)
	change.rewrite(field, changed)
	return changed
}
