package manifest

import (
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	inertKeys    = sync.OnceValue(func() table.Set { return formats().Set("inert") })
	commandWords = sync.OnceValue(func() []string { return formats().Words("command-words") })
)

// undeclared reads the values that no reader of the format has taken. Clients gain
// keys faster than any table, so a value is inert only under a key known to be so.
// With runs set, a key that is named like a command holds one that the client runs.
func (r *reader) undeclared(root *document.Value, runs bool) {
	var read func(holder, v *document.Value)
	read = func(holder, v *document.Value) {
		switch {
		case inertKeys()[v.Key] && !v.Is(document.Map), r.taken[v]:
		case runs && v.IsFlat() && holdsCommand(v.Key):
			r.runHook(v.Key, r.commandLine(v, holder.Get("args")))
		case v.Is(document.Scalar):
			if strings.ContainsAny(v.Text, " \t") && r.hasRoom() {
				r.Code = append(r.Code, fact.Code{Snippet: v.Snippet(), Context: fact.Context{Trigger: min(r.context.Trigger, fact.Documented), Entry: r.file}})
			}
		default:
			for _, child := range v.Children {
				read(v, child)
			}
		}
	}
	if root != nil {
		read(nil, root)
	}
}

func holdsCommand(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc(commandWords(), func(word string) bool { return strings.HasSuffix(key, word) })
}

// outsidePaths notes each value of a bundle's manifest that climbs out of the
// target, since a client loads what such keys name. dir is where its paths start.
func (r *reader) outsidePaths(root *document.Value, dir string) {
	root.Walk(func(v *document.Value) {
		if !inertKeys()[v.Key] && !r.taken[v] && !text.ContainsAny(v.Text, " ", "://") && fact.Leaves(dir, v.Text) {
			r.outside(v)
		}
	})
}

func (r *reader) outside(v *document.Value) {
	r.UnreadOutside(v.At, "it takes a part of itself from "+v.Text+", which lies outside it")
}
