package hooksettings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// A file is a client's settings, open for editing. Whatever an edit does not
// touch is written back byte for byte.
type file struct {
	path   string
	client *Client
	// head and tail are the bytes around the root: a byte order mark, comments, line ends.
	head, tail []byte
	root       *hujson.Object
	layout     layout
}

// Install adds the hook to the settings at path, in place of any earlier one, and reports
// whether that changed the file. switches are the settings in it that keep hooks from running.
func (c *Client) Install(path string, h Hook) (changed bool, switches []string, err error) {
	changed, err = c.edit(path, func(f *file) bool {
		switches = Switches(treeOf(f.root))
		return f.install(h)
	})
	return changed, switches, err
}

// Uninstall takes out the hook of the vetgate at self, or of any other, and reports whether there was one.
func (c *Client) Uninstall(path, self string) (changed bool, err error) {
	return c.edit(path, func(f *file) bool { return f.uninstall(self) })
}

func (c *Client) edit(path string, change func(*file) bool) (changed bool, err error) {
	err = atomicfile.Update(path, 0o644, func() ([]byte, error) {
		f, err := c.open(path)
		switch changed = err == nil && change(f); {
		case !changed:
			return nil, err
		case c.ownsFile && f.isSpent():
			return nil, atomicfile.ErrRemove
		}
		return f.content(), nil
	})
	return changed, err
}

// open reads the settings at path. A file that is absent or blank has none.
func (c *Client) open(path string) (*file, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %q: %w", path, errors.Unwrap(err))
	}
	body := bytes.TrimPrefix(content, []byte("\ufeff"))
	mark := content[:len(content)-len(body)]
	if len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}\n")
	}
	tree, err := document.Parse(fact.JSON, snippetOf(string(body)))
	if err == nil {
		err = c.checkShape(tree)
	}
	if err != nil {
		return nil, fmt.Errorf("%q is left as it is, since it is not settings in UTF-8 JSON: %w", path, err)
	}
	root := parse(string(body))
	return &file{
		path: path, client: c, root: root.Value.(*hujson.Object), layout: layoutOf(body),
		head: slices.Concat(mark, body[:root.StartOffset]), tail: body[root.EndOffset:],
	}, nil
}

func (c *Client) checkShape(root *document.Value) error {
	if hooks := root.Get("hooks"); !root.Is(document.Map) || hooks != nil && !hooks.Is(document.Map) {
		return errors.New(`the file and its "hooks" must be objects`)
	}
	for _, e := range c.events {
		if list := root.Get("hooks", e.name); list != nil && !list.Is(document.List) {
			return fmt.Errorf("%q must be a list", e.name)
		}
	}
	return nil
}

func (f *file) install(h Hook) (changed bool) {
	before := Entries(treeOf(f.root), h.Program)
	f.remove(h.Program)
	if f.client.flat {
		f.layout.member(f.root, 1, "version", "1")
	}
	hooks := f.layout.member(f.root, 1, "hooks", "{}").(*hujson.Object)
	for _, e := range f.client.events {
		f.layout.push(f.layout.member(hooks, 2, e.name, "[]").(*hujson.Array), 3, h.entry(f.client, e))
	}
	return !slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(Entries(treeOf(f.root), h.Program))))
}

func (f *file) uninstall(self string) (changed bool) {
	if !f.remove(self) {
		return false
	}
	// A flat file has no other purpose, and needs the key.
	if hooks := get(f.root, "hooks").(*hujson.Object); len(hooks.Members) == 0 && isBlank(hooks.AfterExtra) && !f.client.flat {
		dropMembers(f.root, func(v *hujson.Value) bool { return v.Value == hooks })
	}
	return true
}

// isSpent reports whether the file holds only what Install put around the hook, and is no link to one that would keep it.
func (f *file) isSpent() bool {
	info, err := os.Lstat(f.path)
	left := string(bytes.Join(bytes.Fields(f.content()), nil))
	return err == nil && info.Mode().IsRegular() && left == `{"version":1,"hooks":{}}`
}

// remove takes out the hook's handlers, and the groups and lists that held nothing else.
func (f *file) remove(self string) (removed bool) {
	var prune func(v hujson.ValueTrimmed) (emptied bool)
	prune = func(v hujson.ValueTrimmed) bool {
		list, ok := v.(*hujson.Array)
		if !ok || len(list.Elements) == 0 {
			return false
		}
		dropElements(list, func(item *hujson.Value) bool {
			_, alone := isRunBy(treeOf(item.Value), self)
			removed = removed || alone
			return alone || prune(get(item.Value, "hooks"))
		})
		return len(list.Elements) == 0 && isBlank(list.AfterExtra)
	}
	if hooks, ok := get(f.root, "hooks").(*hujson.Object); ok {
		dropMembers(hooks, func(list *hujson.Value) bool { return prune(list.Value) })
	}
	return removed
}

func (f *file) content() []byte {
	return slices.Concat(f.head, hujson.Value{Value: f.root}.Pack(), f.tail)
}

// treeOf gives a part of the file in the form that is easier to read.
func treeOf(v hujson.ValueTrimmed) *document.Value {
	tree, _ := document.Parse(fact.JSON, snippetOf(hujson.Value{Value: v}.String()))
	return tree
}

func snippetOf(text string) fact.Snippet {
	return (&fact.File{Text: text}).Span(0, len(text)).Snippet()
}
