package hooksettings

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/scan/text"
)

// pluginText runs the hook in OpenCode, which has plugins in place of command hooks.
//
//go:embed opencode.js
var pluginText string

var argvLine = text.Lazy(`(?m)^const argv = (\[.*\]);`)

func (c *Client) takesPlugin() bool { return strings.HasSuffix(c.record.Value("hook-file"), ".js") }

// IsPlugin reports whether a file's text is that of a plugin which Install wrote, in any version.
func IsPlugin(content string) bool {
	return strings.HasPrefix(content, `// Written by "vetgate hook install `)
}

func (c *Client) plugin(h Hook) string {
	var tools []string
	for _, row := range c.record.Rows("tools") {
		tools = append(tools, row[1:]...)
	}
	argv, _ := json.Marshal(h.argv())
	names, _ := json.Marshal(tools)
	return strings.NewReplacer("$argv", string(argv), "$tools", string(names), "$milliseconds", fmt.Sprint(h.wait())).Replace(pluginText)
}

// pluginProgram returns the program that a plugin runs, or "" if that cannot be told.
func pluginProgram(content string) string {
	var argv []string
	if m := argvLine().FindStringSubmatch(content); m == nil || json.Unmarshal([]byte(m[1]), &argv) != nil || len(argv) == 0 {
		return ""
	}
	return argv[0]
}

// putPlugin replaces the plugin at path, or with no text removes it. It leaves any other file alone.
func putPlugin(path, plugin string) (changed bool, err error) {
	err = atomicfile.Update(path, 0o644, func() ([]byte, error) {
		content, err := read(path)
		before := text.Decode(content)
		switch changed = before != plugin; {
		case err != nil || !changed:
			return nil, err
		case strings.TrimSpace(before) != "" && !IsPlugin(before):
			return nil, fmt.Errorf("%q is left as it is, since vetgate did not write it", path)
		case plugin == "":
			return nil, atomicfile.ErrRemove
		}
		return []byte(plugin), nil
	})
	return changed, err
}
