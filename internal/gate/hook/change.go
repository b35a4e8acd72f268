package hook

import (
	"errors"
	"strings"

	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// A change is what a call does to one file.
type change struct {
	path string
	// rewrite gives the file's new text. It is nil, or reports false, where that is not known.
	rewrite func(before string) (after string, known bool)
	// from is the file whose text rewrite starts from, if that is another one.
	from string
	// removes is set when the file, or the folder with all that is in it, is taken away or disabled.
	removes bool
	// words are what the call has to say of the new text, for when that cannot be worked out.
	words string
	// isEdit is set when the new text comes from the old one and those words alone.
	isEdit bool
	// isAuthored is set for the work of a tool that writes files. The planner sees what a command writes.
	isAuthored bool
}

var errNoPath = errors.New("names no file")

// readWrite reads the input of a tool that gives a file's whole text, or fragments to replace.
func readWrite(input rawjson.Object) ([]change, error) {
	if input.Text("command") == "view" { // str_replace_editor reads files too
		return nil, nil
	}
	edits, _ := part[[]rawjson.Object](input, "edits")
	if len(edits) == 0 {
		edits = []rawjson.Object{input}
	}
	shared, _ := part[string](input, "path")
	var changes []change
	for _, edit := range edits {
		c := change{path: shared, isAuthored: true}
		if own, ok := part[string](edit, "path"); ok {
			c.path = own
		}
		if c.path == "" {
			return nil, errNoPath
		}
		if old, ok := part[string](edit, "old"); ok {
			replacement, _ := part[string](edit, "new")
			every, _ := part[bool](edit, "every")
			times, _ := part[int](edit, "every")
			c.rewrite, c.words, c.isEdit = replacing(old, replacement, every || times > 1), replacement, true
		} else if content, ok := part[string](edit, "content"); ok {
			c.rewrite = writing(content)
		} else {
			c.words, _ = part[string](edit, "new")
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func writing(content string) func(string) (string, bool) {
	return func(string) (string, bool) { return content, true }
}

// replacing knows the result only of an exact match. Clients try looser ones, each in its own way.
func replacing(old, replacement string, every bool) func(string) (string, bool) {
	return func(before string) (string, bool) {
		old := strings.ReplaceAll(old, "\r\n", "\n")
		if old == "" {
			return replacement, strings.TrimSpace(before) == ""
		}
		matches := strings.Count(before, old)
		if matches == 0 || matches > 1 && !every || matches*len(replacement) > largestFile {
			return "", false
		}
		return strings.ReplaceAll(before, old, replacement), true
	}
}
