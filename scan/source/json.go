package source

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// parseJSON turns known JSON, such as a bundled table of tools, into values.
func (in *interpreter) parseJSON(source *value) *value {
	if source != nil && source.handle != nil && source.object != nil {
		source = source.object.rest
	}
	document, known := source.known()
	var tree any
	if !known || json.Unmarshal([]byte(document), &tree) != nil {
		return dataFrom(narrowFile(source.taint())...)
	}
	in.fuel += len(document) * stepsAByte
	return fromJSON(tree, source.at).with(source.origins)
}

// narrowFile takes a file of secrets that is parsed to be read for its settings.
func narrowFile(origins []*fact.Origin) []*fact.Origin {
	if fact.Find(origins, fact.Environment) != nil {
		return origins
	}
	return narrow(origins, "")
}

func fromJSON(tree any, at fact.Span) *value {
	switch tree := tree.(type) {
	case string:
		return &value{kind: isString, text: tree, at: at}
	case bool:
		return constant(strconv.FormatBool(tree))
	case []any:
		list := &object{isList: true}
		list.fill = func() {
			for _, item := range tree {
				list.push(fromJSON(item, at))
			}
		}
		return &value{object: list}
	case map[string]any:
		o := new(object)
		o.fill = func() {
			for _, key := range slices.Sorted(maps.Keys(tree)) {
				o.set(key, fromJSON(tree[key], at))
			}
		}
		return &value{object: o}
	}
	return nil
}

// asJSON writes what is known of a record that has been serialised, or returns "" if data is none.
// A member with several choices is repeated, and what is not known is a hole.
func (in *interpreter) asJSON(data *value) string {
	const mostValues = 256 // a record may hold itself
	if data != nil && data.madeBy != nil && in.library.serialisers[data.madeBy.name] {
		data = data.madeBy.arg(0)
	}
	count := 0
	var inside func(key string, v *value) []string
	inside = func(key string, v *value) (written []string) {
		for _, option := range v.forced().options() {
			if count++; count > mostValues {
				return nil
			}
			var parts []string
			switch o := option.object; {
			case o == nil:
				written = append(written, key+rawjson.Quote(in.text(option)))
			case o.isList:
				for _, item := range in.elements(option) {
					parts = append(parts, inside("", item)...)
				}
				written = append(written, key+"["+strings.Join(parts, ",")+"]")
			default:
				for i, name := range o.names {
					parts = append(parts, inside(rawjson.Quote(name)+":", o.values[i])...)
				}
				written = append(written, key+"{"+strings.Join(parts, ",")+"}")
			}
		}
		if written == nil {
			return []string{key + rawjson.Quote(in.text(nil))}
		}
		return written
	}
	var members []string
	for _, record := range inside("", data) {
		if record[0] == '{' && record != "{}" {
			members = append(members, record[1:len(record)-1])
		}
	}
	if members == nil || count > mostValues {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}
