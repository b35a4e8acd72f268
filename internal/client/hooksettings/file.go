package hooksettings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/format/document"
)

// Install adds the hook to the settings at path, in place of any earlier one, and reports whether that changed the file.
func (c *Client) Install(path string, h Hook) (changed bool, err error) {
	if c.takesPlugin() {
		return putPlugin(path, c.plugin(h))
	}
	return c.edit(path, func(f *file) bool {
		before := Entries(f.root, h.Program)
		f.removeHook(h.Program)
		if version := c.record.Value("version"); version != "" {
			f.ensure(version, "version")
		}
		f.ensure("{}", "hooks")
		for _, line := range c.record.Lines("hook") {
			event, entry, _ := strings.Cut(line, " ")
			f.ensure("[]", "hooks", event)
			f.add("", h.fillIn(entry), "hooks", event)
		}
		return !slices.Equal(before, Entries(f.root, h.Program))
	})
}

// Uninstall takes out the hook of the vetgate at self, or of any other, and reports whether there was one.
func (c *Client) Uninstall(path, self string) (changed bool, err error) {
	if c.takesPlugin() {
		return putPlugin(path, "")
	}
	return c.edit(path, func(f *file) bool {
		removed := f.removeHook(self)
		// A file with a version has no other purpose, and needs the key.
		if hooks := f.root.Get("hooks"); removed && f.isBare(hooks) && c.record.Value("version") == "" {
			f.drop(f.root, slices.Index(f.root.Children, hooks))
		}
		return removed
	})
}

// edit takes a file that is absent or blank for one with no settings.
func (c *Client) edit(path string, change func(*file) bool) (changed bool, err error) {
	err = atomicfile.Update(path, 0o644, func() ([]byte, error) {
		content, err := read(path)
		if err != nil {
			return nil, err
		}
		body := strings.TrimPrefix(string(content), "\ufeff")
		mark := content[:len(content)-len(body)]
		if strings.TrimSpace(body) == "" {
			body = "{}\n"
		}
		f := newFile(body)
		changed = c.checkShape(f) == nil && change(f)
		switch err := c.checkShape(f); {
		case err != nil:
			return nil, fmt.Errorf("%q is left as it is, since it is not settings in UTF-8 JSON: %w", path, err)
		case !changed:
			return nil, nil
		case c.isSpent(path, f):
			return nil, atomicfile.ErrRemove
		}
		return append(mark, f.text...), nil
	})
	return changed, err
}

// read takes a file that is absent for an empty one.
func read(path string) ([]byte, error) {
	const largest = 64 << 20 // Claude Code keeps its history beside its settings
	content, err := smallfile.Read(path, largest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("reading %q: %w", path, err)
	}
	return content, nil
}

func (c *Client) checkShape(f *file) error {
	if f.err != nil {
		return f.err
	}
	if hooks := f.root.Get("hooks"); !f.root.Is(document.Map) || hooks != nil && !hooks.Is(document.Map) {
		return errors.New(`the file and its "hooks" must be objects`)
	}
	for _, row := range c.record.Rows("hook") {
		if list := f.root.Get("hooks", row[0]); list != nil && !list.Is(document.List) {
			return fmt.Errorf("%q must be a list", row[0])
		}
	}
	return nil
}

// isSpent reports whether a file that is vetgate's alone holds only what Install
// put around the hook, and is no link to one that would keep it.
func (c *Client) isSpent(path string, f *file) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && filepath.Base(c.record.Value("hook-file")) == "vetgate.json" &&
		strings.Join(strings.Fields(f.text), "") == `{"version":`+c.record.Value("version")+`,"hooks":{}}`
}

// removeHook takes out the hook's handlers, and the groups and lists that held nothing else.
func (f *file) removeHook(self string) (removed bool) {
	for f.dropHandler(self) {
		removed = true
	}
	return removed
}

// dropHandler takes out the first handler that does nothing but run the hook.
func (f *file) dropHandler(self string) bool {
	for at := range handlers(f.root) {
		if _, alone := programOf(at.handler, self); !alone {
			continue
		}
		parent, child := at.event, at.group
		if list := at.group.Get("hooks"); at.handler != at.group && !f.holdsOneThing(list) {
			parent, child = list, at.handler
		} else if f.holdsOneThing(at.event) {
			parent, child = f.root.Get("hooks"), at.event
		}
		f.drop(parent, slices.Index(parent.Children, child))
		return true
	}
	return false
}

// holdsOneThing reports whether a list has one item, and no comment.
func (f *file) holdsOneThing(list *document.Value) bool {
	return len(list.Children) == 1 && !strings.Contains(f.gapBefore(list, 0).Of(f.text)+f.gapBefore(list, 1).Of(f.text), "/")
}
