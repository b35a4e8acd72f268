package pin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/live/drift"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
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
		before, after := entriesOf(s.pinned, kind), entriesOf(served, kind)
		pinned, stillServed := formsByName(before), formsByName(after)
		for _, c := range drift.Between(before, after) {
			switch forms := pinned[c.Name]; {
			case c.After == nil && stillServed[c.Name] != nil:
				s.remark(list, "has removed a form of %s %.200q.", kind, c.Name)
			case c.After == nil:
				s.remark(list, "has removed %s %.200q.", kind, c.Name)
			case c.Before != nil:
				s.remark(list, "has changed %s %.200q. %s", kind, c.Name, describe(c.Before, c.After))
			case forms != nil:
				s.remark(list, "has added %s %.200q in another form. %s", kind, c.Name, describe(forms[drift.Nearest(forms, c.After)], c.After))
			default:
				s.remark(list, "has added %s %.200q: %s", kind, c.Name, text.WordDiff("", cmp.Or(c.After.Get("description").Text(), string(c.After))))
			}
		}
	}
	*list = slices.Compact(*list) // the forms of a name tend to change alike
}

func entriesOf(pin *lockfile.Server, kind fact.DefinitionKind) (entries []fact.Entry) {
	for _, d := range pin.Definitions(kind) {
		entries = append(entries, fact.Entry{Kind: kind, Name: d.Name, JSON: d.JSON})
	}
	return entries
}

func formsByName(entries []fact.Entry) map[string][]jsonrpc.Value {
	forms := map[string][]jsonrpc.Value{}
	for _, e := range entries {
		forms[e.Name] = append(forms[e.Name], jsonrpc.Value(e.JSON))
	}
	return forms
}

// launchChange is "" if the launches are the same.
func launchChange(before, after lockfile.Launch) string {
	a, _ := json.Marshal(before) // strings always encode
	b, _ := json.Marshal(after)
	return describe(a, b)
}

// describe says how two objects differ.
func describe(before, after jsonrpc.Value) string {
	var shown, named []string
	for i, f := range drift.Leaves(drift.Field{Before: before, After: after}) {
		was, is := string(f.Before), string(f.After)
		if f.Before.IsString() && f.After.IsString() {
			was, is = f.Before.Text(), f.After.Text()
		}
		if i < mostFields {
			shown = append(shown, fmt.Sprintf("In %.200s: %s", f.Path, text.WordDiff(was, is)))
		} else {
			named = append(named, f.Path)
		}
	}
	if len(named) > 0 {
		shown = append(shown, "Also in "+fact.Some(named)+".")
	}
	return strings.Join(shown, " ")
}
