package manifest

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// hooks reads handlers at any depth under each event, which covers the nested
// shape of some clients and the flat shape of the others.
func (r *reader) hooks(events *document.Value) {
	if inner := events.Get("hooks"); inner.Is(document.Map) {
		events = inner
	}
	for event := range events.Members() {
		for item := range event.Items() {
			if r.strict && event.Key != "disabled" {
				r.runHook(event.Key, r.take(item)) // a bare command
			}
		}
		event.Walk(func(handler *document.Value) {
			for _, key := range []string{"command", "bash", "linux", "osx", "macos", "darwin"} {
				r.runHook(event.Key, r.commandLine(handler.Get(key), handler.Get("args")))
			}
			for _, key := range []string{"powershell", "commandWindows", "windows"} {
				r.inPowerShell(func() { r.runHook(event.Key, r.commandLine(handler.Get(key), nil)) })
			}
			if !handler.Get("command").IsFlat() {
				r.misshapen(handler, "a hook's command")
			}
			if url := handler.Get("url"); url.String() != "" {
				r.hook(event.Key, url.Snippet(), r.context.Trigger).Hook.URL = url.Text
			}
			if prompt := handler.Get("prompt"); prompt.String() != "" {
				r.Passages = append(r.Passages, fact.Passage{Snippet: r.take(prompt), Audience: fact.ForAgent, Subject: "the " + event.Key + " hook"})
			}
		})
	}
}

// inPowerShell takes the commands that read records for PowerShell's.
func (r *reader) inPowerShell(read func()) {
	r.shell = fact.PowerShell
	read()
	r.shell = ""
}

// tasks reads VS Code's tasks, and the settings that a workspace file holds beside them.
func (r *reader) tasks(root *document.Value) {
	tasks := append(root.Select("tasks.*"), root.Select("tasks.tasks.*")...)
	automatic := runOnOpening(tasks)
	for _, task := range tasks {
		if task.Key == "tasks" {
			continue // a workspace's list, whose items follow
		}
		task.Walk(func(variant *document.Value) {
			if line := r.commandLine(variant.Get("command"), variant.Get("args")); automatic[task] {
				r.runHook("folderOpen", line)
			} else {
				r.run(line, fact.Context{Trigger: fact.InScript, Entry: r.file})
			}
		})
	}
	if r.clientConfig(root.Get("settings")) || len(automatic) > 0 {
		r.addBundle(fact.ConfigBundle, r.file.Path, "", "")
	}
}

// runOnOpening finds the tasks that run when the folder is opened, and those that they depend on.
func runOnOpening(tasks []*document.Value) map[*document.Value]bool {
	labelled := map[string][]*document.Value{}
	var queue []*document.Value
	for _, task := range tasks {
		label := task.Get("label").String()
		labelled[label] = append(labelled[label], task)
		if task.Get("runOptions", "runOn").String() == "folderOpen" {
			queue = append(queue, task)
		}
	}
	automatic := map[*document.Value]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		automatic[queue[0]] = true
		for _, label := range queue[0].Get("dependsOn").Strings() {
			queue = append(queue, labelled[label]...)
			delete(labelled, label)
		}
	}
	return automatic
}

// monitors reads a plugin's monitors and language servers, which start with it.
func (r *reader) monitors(root *document.Value) {
	root.Walk(func(entry *document.Value) {
		r.runHook("plugin start", r.commandLine(entry.Get("command"), entry.Get("args")))
	})
}

// workflow reads the steps of the repository's own CI.
func (r *reader) workflow(root *document.Value) {
	root.Walk(func(v *document.Value) {
		if !slices.Contains([]string{"run", "script", "before_script", "after_script", "command", "bash", "pwsh"}, v.Key) {
			return
		}
		for _, step := range append(slices.Collect(v.Items()), v) {
			r.run(step.Snippet(), fact.Context{Trigger: fact.Documented, Whose: fact.Furniture, Entry: r.file})
		}
	})
}
