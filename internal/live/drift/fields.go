package drift

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// A Field is a canonical value that differs, by its dotted path. A side that lacks it is nil.
type Field struct {
	Path          string
	Before, After jsonrpc.Value
}

// Members returns those that differ, in the order of their keys. An array's keys are its indexes.
func Members(f Field) (fields []Field) {
	before, after := byKey(f.Before), byKey(f.After)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if !bytes.Equal(before[key], after[key]) {
			fields = append(fields, Field{strings.TrimPrefix(f.Path+"."+key, "."), before[key], after[key]})
		}
	}
	return fields
}

// Leaves follows the two sides down for as long as they have the same shape.
func Leaves(f Field) (fields []Field) {
	areObjects := f.Before.IsObject() && f.After.IsObject()
	if !areObjects && (!f.Before.IsArray() || !f.After.IsArray() || len(byKey(f.Before)) != len(byKey(f.After))) {
		return []Field{f}
	}
	for _, member := range Members(f) {
		fields = append(fields, Leaves(member)...)
	}
	return fields
}

func byKey(v jsonrpc.Value) map[string]jsonrpc.Value {
	all := maps.Collect(v.Members())
	for item := range v.Items() {
		all[strconv.Itoa(len(all))] = item
	}
	return all
}
