package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// A call is what an agent is about to do. One of an unrelated tool has neither a command nor changes.
type call struct {
	sender sender
	tool   string
	// cwd is the session's working folder, and folder the tool's own, which may be relative to it.
	cwd, folder string
	command     string
	language    fact.Language
	changes     []change
	// isStart is set if there is no tool, and a session is starting.
	isStart bool
}

// readCall reads a payload. With an error it returns as much as it has learnt.
func readCall(payload []byte) (call, error) {
	var o rawjson.Object
	if decoded := text.Decode(payload); strings.TrimSpace(decoded) == "" {
		return call{}, errors.New("there is no payload; a client sends one as JSON on standard input")
	} else if err := json.Unmarshal([]byte(decoded), &o); err != nil {
		return call{}, errors.New("the payload is not one JSON object")
	}
	event := o.Text("hook_event_name", "hookEventName")
	c := call{sender: senderOf(o, event), tool: o.Text("tool_name", "toolName"), cwd: o.Text("cwd")}
	if roots := rawjson.Field[[]string](o, "workspace_roots"); c.cwd == "" && len(roots) > 0 {
		c.cwd = roots[0]
	}
	// The input may also have been sent as a string of JSON.
	input, isObject := rawjson.Lookup[rawjson.Object](o, "tool_input", "toolArgs")
	if !isObject {
		_ = json.Unmarshal([]byte(o.Text("tool_input", "toolArgs")), &input)
	}
	switch lower := strings.ToLower(event); {
	case lower == "sessionstart", event == "" && c.tool == "" && o.Has("sessionId") && o.Has("source"): // Copilot names no event
		c.isStart = true
		return c, nil
	case event == "beforeShellExecution":
		c.tool, input = "Shell", o
	case event == "beforeMCPExecution": // its "command" is that of a server which is already running
		return c, nil
	case event != "" && listOf("hook").row(event) == nil:
		if o.Has("tool_input", "command") && !strings.HasPrefix(lower, "post") && !strings.HasPrefix(lower, "after") {
			return c, fmt.Errorf("the payload's event, %.40q, is not one that vetgate knows", event)
		}
		return c, nil
	case c.tool == "":
		return c, errors.New("the payload names no tool")
	}
	return c, c.readInput(input, o)
}

func (c *call) readInput(input, payload rawjson.Object) (err error) {
	c.folder, _ = part[string](input, "folder")
	var role string
	for _, row := range listOf("tools").rows {
		if slices.Contains(row[1:], c.tool) {
			role = row[0]
		}
	}
	// Clients add tools, and one that takes a command most likely runs it.
	if role == "" && input.Text("command") != "" && !strings.HasPrefix(strings.ToLower(c.tool), "mcp") {
		role = "native"
	}
	if c.language = fact.Shell; role == "powershell" || (role == "native" || role == "task") && runtime.GOOS == "windows" {
		c.language = fact.PowerShell
	}
	switch role {
	case "task":
		err = c.readTask(input)
	case "posix", "powershell", "native", "monitor":
		if role == "monitor" && !input.Has("command") { // it only listens to a socket
			return nil
		}
		if argv, _ := part[[]string](input, "command"); len(argv) > 0 {
			c.command, c.language = shell.Quote(argv), fact.Shell
			return nil
		}
		var ok bool
		if c.command, ok = part[string](input, "command"); !ok {
			err = errors.New("has no command")
		}
	case "write":
		// Under Claude Code's hooks, Copilot calls its tool for patches "Edit".
		if c.changes, err = readWrite(input); err != nil {
			if c.changes = patchIn(input, payload); len(c.changes) > 0 {
				err = nil
			}
		}
	case "delete":
		path, ok := part[string](input, "path")
		c.changes = []change{{path: path, removes: true}}
		if !ok {
			err = errNoPath
		}
	case "patch":
		if c.changes = patchIn(input, payload); len(c.changes) == 0 {
			err = errors.New("has no patch that names a file")
		}
	}
	if err != nil {
		return fmt.Errorf("the payload's call of %s %w", c.tool, err)
	}
	return nil
}

// patchIn also takes a bare patch in place of the tool's input, as Copilot sends it.
func patchIn(input, payload rawjson.Object) []change {
	patch, _ := part[string](input, "patch")
	return readPatch(cmp.Or(patch, payload.Text("tool_input", "toolArgs")))
}

// part returns a part of a tool's input, however the client spells it.
func part[T any](input rawjson.Object, name string) (T, bool) {
	return rawjson.Lookup[T](input, listOf("fields").row(name)...)
}
