package serverlist

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/secret"
)

// stash lists the ways to move a wrapped remote entry's headers, and an address that may hold
// a secret, from its arguments to its env: every user of the machine can read a process's arguments.
func (d draft) stash(e manifest.Entry) [][]edit {
	var edits []edit
	var members []string
	colon := ": "
	if d.language() == fact.TOML {
		colon = " = "
	}
	hasSecret := strings.ContainsAny(e.URL.Text, "$?") || len(secret.InArgv([]string{e.URL.Text})[0]) > 0
	for i, word := range e.Words[1:] {
		if len(e.Argv) == 0 && (e.Words[i].Text == "--header" || hasSecret && word.Text == e.URL.Text) {
			stub := fmt.Sprint(manifest.StubPrefix, len(members)+1)
			name, _ := manifest.StubVariable(stub)
			edits, members = append(edits, edit{d.token(word.At), rawjson.Quote(stub)}), append(members, rawjson.Quote(name)+colon+d.written(word))
		}
	}
	env, inline := e.Launch.Get("env"), strings.Join(members, ", ")
	switch {
	case members == nil:
		return [][]edit{nil}
	case env == nil:
		return each(d.addMember(e.Command, "env", "{"+inline+"}", nil), edits...)
	case !env.Is(document.Map):
		return nil
	case len(env.Children) == 0:
		// The space tells unstash that the env was there before, and empty.
		inside := d.inside(env, '{')
		return [][]edit{append(edits, replace(inside, inside, inline+" "))}
	}
	start := d.token(env.Children[0].KeyAt).Start
	before := func(gap string) edit { return replace(start, start, strings.Join(members, gap)+gap) }
	return each([]edit{before(d.gapBefore(start)), before(strings.TrimPrefix(d.gapBefore(start), ","))}, edits...)
}

// unstash lists the ways to undo stash. There are none if nothing is stashed.
func (d draft) unstash(e manifest.Entry) [][]edit {
	var edits []edit
	env := e.Launch.Get("env")
	first, last := -1, -1
	for _, word := range e.Words {
		if member := e.Stashed(word); member != nil && len(e.Argv) == 0 {
			i := slices.Index(env.Children, member)
			edits, last = append(edits, edit{d.token(word.At), d.written(member)}), max(last, i)
			if first < 0 || i < first {
				first = i
			}
		}
	}
	if edits == nil {
		return nil
	}
	start, end := d.token(env.Children[first].KeyAt).Start, d.token(env.Children[last].At).End
	switch {
	case last+1 < len(env.Children):
		end = d.token(env.Children[last+1].KeyAt).Start
	case first > 0:
		start = d.token(env.Children[first-1].At).End
	case start == d.inside(env, '{') && strings.HasPrefix(d.text[end:], " "):
		end += len(" ")
	default:
		return each(d.dropMember(env), edits...)
	}
	return [][]edit{append(edits, replace(start, end, ""))}
}
