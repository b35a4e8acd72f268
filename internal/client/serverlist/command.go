package serverlist

import (
	"strings"

	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/manifest"
)

// wrapCommand lists the ways to put words before a local server's command. The
// command moves as it is spelt, and nothing else moves at all.
func (d draft) wrapCommand(e manifest.Entry, words []string) [][]edit {
	items := append(quote(words...), `"--"`)
	if e.Command.Is(document.List) {
		return [][]edit{{d.prepend(e.Words[0], items)}}
	}
	program := edit{d.token(e.Command.At), items[0]}
	items = append(items[1:], d.written(e.Command))
	switch {
	case e.Args == nil:
		return each(d.addArgs(e.Command, items), program)
	case !e.Args.Is(document.List):
		return nil
	case len(e.Args.Children) > 0:
		return [][]edit{{program, d.prepend(e.Args.Children[0], items)}}
	}
	// The space tells unwrapCommand that the list was there before, and empty.
	inside := d.inside(e.Args, '[')
	return [][]edit{{program, replace(inside, inside, strings.Join(items, ", ")+" ")}}
}

func (d draft) prepend(first *document.Value, items []string) edit {
	start := d.token(first.At).Start
	gap := d.gapBefore(start)
	return replace(start, start, strings.Join(items, gap)+gap)
}

// inside returns the offset after the bracket that opens a member's value.
func (d draft) inside(member *document.Value, bracket byte) int {
	return member.KeyAt.End + strings.IndexByte(d.text[member.KeyAt.End:], bracket) + 1
}

func (d draft) unwrapCommand(e manifest.Entry) [][]edit {
	own := e.Words[e.Inner:]
	if e.Command.Is(document.List) {
		return [][]edit{{replace(d.token(e.Words[0].At).Start, d.token(own[0].At).Start, "")}}
	}
	program := edit{d.token(e.Command.At), d.written(own[0])}
	start, end := d.token(e.Words[1].At).Start, d.token(own[0].At).End
	switch {
	case len(own) > 1:
		return [][]edit{{program, replace(start, d.token(own[1].At).Start, "")}}
	case strings.HasPrefix(d.text[end:], " ") && start == d.inside(e.Args, '['):
		return [][]edit{{program, replace(start, end+len(" "), "")}}
	}
	return each(d.dropMember(e.Args), program)
}
