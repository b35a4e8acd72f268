package hook

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/shell"
)

// readTask reads a call that runs one of VS Code's tasks: a new one, or one that the workspace has.
func (c *call) readTask(input rawjson.Object) error {
	saved, _ := readFile(filepath.Join(c.folder, ".vscode", "tasks.json"))
	root, _ := document.Parse(fact.JSON, fact.SnippetOf(saved))
	others := slices.Collect(root.Get("tasks").Items())
	// An id is a label, which may follow the task's type.
	id := input.Text("id")
	_, label, _ := strings.Cut(id, ": ")
	wanted := []string{id, label}

	var lines []string
	if id == "" {
		task, _ := document.Parse(fact.JSON, fact.SnippetOf(string(input["task"])))
		if task.Get("command") == nil {
			return errors.New("has no command")
		}
		lines, wanted = linesOf(task), task.Get("dependsOn").Strings()
	}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		others = slices.DeleteFunc(others, func(task *document.Value) bool {
			if wanted[0] == "" || task.Get("label").String() != wanted[0] {
				return false
			}
			lines, wanted = append(lines, linesOf(task)...), append(wanted, task.Get("dependsOn").Strings()...)
			return true
		})
	}
	c.command = strings.NewReplacer("${workspaceFolder}", c.folder, "${env:", "${").Replace(strings.Join(lines, "\n"))
	return nil
}

// linesOf spells a task as VS Code hands it to a shell, where only a word with spaces gets quotes.
// The task may have another form for each system.
func linesOf(task *document.Value) (lines []string) {
	word := func(v *document.Value) string { return v.String() + v.Get("value").String() }
	for _, form := range []*document.Value{task, task.Get("linux"), task.Get("osx"), task.Get("windows")} {
		part := func(key string) *document.Value {
			if own := form.Get(key); own != nil {
				return own
			}
			return task.Get(key)
		}
		line := word(part("command"))
		if script := task.Get("script").String(); script != "" {
			line = "npm run " + shell.Quote([]string{script})
		}
		if form == nil || line == "" {
			continue
		}
		for arg := range part("args").Items() {
			spelt := word(arg)
			if strings.Contains(spelt, " ") {
				spelt = shell.Quote([]string{spelt})
			}
			line += " " + spelt
		}
		if folder := part("options").Get("cwd").String(); folder != "" {
			line = "(cd " + shell.Quote([]string{folder}) + " && " + line + "\n)"
		}
		lines = append(lines, line)
	}
	return lines
}
