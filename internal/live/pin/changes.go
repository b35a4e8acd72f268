package pin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// mostFields of one definition are shown with their change. The rest are named.
const mostFields = 20

// noteChanges adds a remark for each way in which what is served differs from the pin.
func (s *server) noteChanges(list *[]fact.Remark, served *lockfile.Server) {
	if diff := text.WordDiff(s.pinned.Instructions, served.Instructions); diff != "" {
		s.remark(list, "has changed its instructions: %s", diff)
	}
	for _, kind := range []fact.DefinitionKind{fact.Tool, fact.Prompt} {
		s.noteDefinitions(list, kind, s.pinned.Definitions(kind), served.Definitions(kind))
	}
}

// noteDefinitions allows for a name with several forms, such as one for each protocol era.
func (s *server) noteDefinitions(list *[]fact.Remark, kind fact.DefinitionKind, before, after []lockfile.Definition) {
	pinned, served, gone := byName(before), byName(after), byName(without(before, after))
	for _, d := range without(after, before) {
		switch {
		case len(gone[d.Name]) > 0:
			i, fields := nearest(gone[d.Name], d)
			s.remark(list, "has changed %s %.200q. %s", kind, d.Name, describe(fields))
			gone[d.Name] = slices.Delete(gone[d.Name], i, i+1)
		case len(pinned[d.Name]) > 0:
			_, fields := nearest(pinned[d.Name], d)
			s.remark(list, "has added %s %.200q in another form. %s", kind, d.Name, describe(fields))
		default:
			s.remark(list, "has added %s %.200q: %s", kind, d.Name, text.WordDiff("", cmp.Or(descriptionOf(d), string(d.JSON))))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		switch {
		case len(gone[name]) == 0:
		case len(served[name]) > 0:
			s.remark(list, "has removed a form of %s %.200q.", kind, name)
		default:
			s.remark(list, "has removed %s %.200q.", kind, name)
		}
	}
	*list = slices.Compact(*list) // the forms of a name tend to change alike
}

func byName(definitions []lockfile.Definition) map[string][]lockfile.Definition {
	forms := map[string][]lockfile.Definition{}
	for _, d := range definitions {
		forms[d.Name] = append(forms[d.Name], d)
	}
	return forms
}

// nearest returns which of the first forms differs least from d, and how.
func nearest(forms []lockfile.Definition, d lockfile.Definition) (index int, fields []field) {
	const eras = 2
	for i, form := range forms[:min(len(forms), eras)] {
		if changed := changedFields("", form.JSON, d.JSON); i == 0 || len(changed) < len(fields) {
			index, fields = i, changed
		}
	}
	return index, fields
}

func without(all, others []lockfile.Definition) []lockfile.Definition {
	hashes := map[string]bool{}
	for _, d := range others {
		hashes[d.Hash] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(d lockfile.Definition) bool { return hashes[d.Hash] })
}

func descriptionOf(d lockfile.Definition) string {
	description, _ := decode[string](members(d.JSON)["description"])
	return description
}

// launchChange is "" if the launches are the same.
func launchChange(before, after lockfile.Launch) string {
	a, _ := json.Marshal(before) // strings always encode
	b, _ := json.Marshal(after)
	return describe(changedFields("", a, b))
}

// A field is a value that differs, by its dotted path. A side that lacks it is nil.
type field struct {
	path          string
	before, after json.RawMessage
}

// changedFields follows two canonical values down for as long as they have the same shape.
func changedFields(path string, before, after json.RawMessage) (fields []field) {
	if bytes.Equal(before, after) {
		return nil
	}
	a, b := members(before), members(after)
	if a == nil || b == nil || before[0] != after[0] || before[0] == '[' && len(a) != len(b) {
		return []field{{path, before, after}}
	}
	all := maps.Clone(a)
	maps.Copy(all, b)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		fields = append(fields, changedFields(strings.TrimPrefix(path+"."+key, "."), a[key], b[key])...)
	}
	return fields
}

// members returns those of an object, the items of a list by index, or else nil.
func members(raw json.RawMessage) map[string]json.RawMessage {
	byKey, _ := decode[map[string]json.RawMessage](raw)
	if items, isList := decode[[]json.RawMessage](raw); isList {
		byKey = map[string]json.RawMessage{}
		for i, item := range items {
			byKey[strconv.Itoa(i)] = item
		}
	}
	return byKey
}

func decode[T any](raw json.RawMessage) (value T, ok bool) {
	err := json.Unmarshal(raw, &value)
	return value, err == nil && string(raw) != "null"
}

func describe(fields []field) string {
	var shown, named []string
	for _, f := range fields[:min(len(fields), mostFields)] {
		before, wasText := decode[string](f.before)
		after, isText := decode[string](f.after)
		if !wasText || !isText {
			before, after = string(f.before), string(f.after)
		}
		shown = append(shown, fmt.Sprintf("In %.200s: %s", f.path, text.WordDiff(before, after)))
	}
	for _, f := range fields[len(shown):] {
		named = append(named, f.path)
	}
	if len(named) > 0 {
		shown = append(shown, "Also in "+fact.Some(named)+".")
	}
	return strings.Join(shown, " ")
}
