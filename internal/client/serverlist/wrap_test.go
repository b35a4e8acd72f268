package serverlist

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

const program = "/opt/my tools/vetgate"

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	write(t, path, content)
	return path
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustWrap(t *testing.T, path string) Result {
	t.Helper()
	result, err := Wrap(path, program, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var shapes = map[string]string{
	"compact.json": `{"mcpServers":{"a":{"command":"node","args":["a.js"],"env":{"K":"v"}},"b":{"command":"b"},"c":{"args":[],"command":"c"}}}`,
	"comments.jsonc": `// mine
{
	"servers": {
		"a": {
			"command": "C:\\tools\\n\u006fde.exe", // why
			"args": [
				// first
				"a.js",
			],
			"unknown": {"kept": true},
		},
		"b": {
			"command": "b" // last
		},
		"c": {"command": "c", "args": [
		]}
	}
}
`,
	"remote.json": `{"mcpServers": {
  "a": {"type": "http", "url": "https://a.example/mcp"},
  "b": {
    "headers": {
      "Authorization": "Bearer ${TOKEN}",
      "X-Team":"a:b"
    },
    "url": "https://b.example/sse",
    "type": "sse"
  },
  "c": {"httpUrl": "https://c.example/", "headers": {}},
  "d": {"url":"https://d.example/","headers":{"K":"v"}},
  "e": {"url": "https://me:hush@e.example/", "env": {}, "headers": {"K": "hush"}},
  "f": {"url": "https://f.example/?key=hush", "env": {
    "A": "b"
  }}
}}`,
	"opencode.json": `{"mcp": {"a": {"type": "local", "command": ["node", "a.js"], "environment": {"K": "v"}}}}`,
	"nested.json":   `{"mcpServers": {"a": {"transport": {"type": "stdio", "command": "node", "args": ["a.js"]}}}}`,
	"zed.json":      `{"context_servers": {"a": {"command": {"path": "node", "args": ["a.js"]}}}}`,
	".claude.json":  `{"projects": {"/p": {"mcpServers": {"a": {"command": "p"}}}, "/q": {"mcpServers": {"a": {"command": "q"}}}}}`,
	"openclaw.json": `{mcp: {servers: {a: {command: 'node', args: ['a.js']}, b: {command: 'b',}}}}`,
	"config.toml": `model = "m" # mine
[mcp_servers]
inline = { command = "i" }
dotted.command = "d"

[mcp_servers.a]
command = 'C:\node.exe' # why
args = [
  "a.js", # first
]
[mcp_servers.a.env]
K = "v"

[mcp_servers.b]
command = "b" # last

[mcp_servers.c]
command = "c"
args = []

[mcp_servers.d]
url = "https://d.example/mcp"

[mcp_servers.e]
url = "https://e.example/?key=hush"
[mcp_servers.e.env]
K = "v"

[mcp_servers.f]
url = "https://f.example/?key=hush"`,
	"continue.yaml": `# mine
mcpServers:
  - name: a
    command: node # why
    args:
      - a.js
      - 'it''s'
  - command: ${HOME}/b
    name: b
  - name: c
    command: "c"
    args: []
  - {name: d, command: d}
  - name: é
    command: 'e'
    args: [-y, "e"]
  - name: f
    type: sse
    url: https://f.example/sse
  - name: g
    url: "https://g.example/?key=hush"
  - name: h
    url: https://h.example/?key=hush
    env:
      K: v
`,
	"goose.yaml": "extensions:\n  a:\n    type: stdio\n    cmd: node\n    args:\n    - a.js\n    envs: {K: v}\n",
}

func TestWrapAndRestore(t *testing.T) {
	for name, plain := range shapes {
		for _, original := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
			path := save(t, name, original)
			first, wrapped := mustWrap(t, path), read(t, path)
			if len(first.Skipped) > 0 || strings.Count(wrapped, program) != len(first.Changed) {
				t.Errorf("%s: %+v\n%s", name, first, wrapped)
			}
			if json.Valid([]byte(original)) && !json.Valid([]byte(wrapped)) || original != plain && strings.Count(wrapped, "\n") != strings.Count(wrapped, "\r\n") {
				t.Errorf("%s lost its syntax or its line ends:\n%q", name, wrapped)
			}
			config, _ := Open(path)
			entries, _ := config.Entries()
			for _, e := range entries {
				if slices.ContainsFunc(e.Words, func(w *document.Value) bool { return text.ContainsAny(w.Text, "hush", "TOKEN") }) {
					t.Errorf("%s has a secret of %s in the arguments:\n%s", name, e.Name, wrapped)
				}
			}
			if again := mustWrap(t, path); read(t, path) != wrapped || !slices.Equal(again.Unchanged, first.Changed) {
				t.Errorf("%s changes when wrapped again: %+v", name, again)
			}
			if result, err := Unwrap(path); err != nil || read(t, path) != original {
				t.Errorf("%s is not restored: %+v, %v\n%s", name, result, err, read(t, path))
			}
			if testing.Verbose() && original == plain {
				t.Log(wrapped)
			}
		}
	}
}

func TestWrappedWords(t *testing.T) {
	path := save(t, "mcp.json", `{"mcpServers": {
		"a": {"command": "docker", "args": ["run", "-e", "PASSED", "i"], "env": {"K": "v"}, "envFile": ".env"},
		"b": {"type": "http", "url": "https://b.example/", "headers": {"K": "v"}}}}`)
	write(t, filepath.Join(filepath.Dir(path), ".env"), "FROM_FILE=1\n")
	if _, err := Wrap(path, program, []string{"--policy", "p"}); err != nil {
		t.Fatal(err)
	}
	var config struct {
		McpServers map[string]struct {
			Type, Command string
			Args          []string
		}
	}
	if err := json.Unmarshal([]byte(read(t, path)), &config); err != nil {
		t.Fatal(err)
	}
	lead := program + " guard --policy p --lock " + filepath.Join(filepath.Dir(path), "vetgate.lock")
	for name, want := range map[string]string{
		"a": lead + " --name a --env FROM_FILE --env K --env PASSED -- docker run -e PASSED i",
		"b": "stdio" + lead + " --name b --transport http --header env:VETGATE_ARG_1 https://b.example/",
	} {
		if s := config.McpServers[name]; s.Type+s.Command+" "+strings.Join(s.Args, " ") != want {
			t.Errorf("%s is %+v, want %s", name, s, want)
		}
	}
}

func TestUnwrapKeepsLaterEdits(t *testing.T) {
	path := save(t, "mcp.json", `{"mcpServers":{"a":{"command":"node","args":["a.js"]},"b":{"command":"b"},"c":{"type":"http","url":"https://c.example","headers":{"K":"v"}}}}`)
	mustWrap(t, path)
	// A client saves the file with sorted keys and its own layout.
	var tree any
	if err := json.Unmarshal([]byte(strings.Replace(read(t, path), `"a.js"`, `"b.js", "-v"`, 1)), &tree); err != nil {
		t.Fatal(err)
	}
	saved, _ := json.MarshalIndent(tree, "", "  ")
	write(t, path, string(saved))
	if _, err := Unwrap(path); err != nil {
		t.Fatal(err)
	}
	want := `{"mcpServers":{"a":{"args":["b.js","-v"],"command":"node"},"b":{"command":"b"},"c":{"headers":{"K":"v"},"url":"https://c.example","type":"http"}}}`
	if got := strings.Join(strings.Fields(read(t, path)), ""); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWrapLeavesAlone(t *testing.T) {
	for entry, reason := range map[string]string{
		`{command: a, disabled: true}`:                "disabled",
		"[1]\n  b: {command: b, disabled: true}":      "no shape that is known",
		`{command: npx -y a}`:                         "whole line",
		`{url: "https://a.example", oauth: {}}`:       "oauth",
		`{url: "wss://a.example", type: ws}`:          "ws",
		`{url: "https://a.example", headers: {K: v}}`: "restored exactly",
		"&shared {command: a}\n  b: *shared":          "restored exactly",
	} {
		original := "mcpServers:\n  a: " + entry + "\n"
		path := save(t, "config.yaml", original)
		if result := mustWrap(t, path); read(t, path) != original || len(result.Skipped) == 0 || !strings.Contains(result.Skipped[0].Reason, reason) {
			t.Errorf("%s: %+v\n%s", entry, result, read(t, path))
		}
	}
}

func TestWrapRefusesWhatItCannotRead(t *testing.T) {
	for content, want := range map[string]string{
		`{"mcpServers": {"a": {"command": "a"}`: "line",
		`{"mcpServers": {"b": [1]}}`:            "no shape that is known",
		`{}`:                                    "lists no MCP server",
		"\xff\xfe{\x00}\x00":                    "UTF-16",
	} {
		path := save(t, "mcp.json", content)
		if _, err := Wrap(path, program, nil); err == nil || !strings.Contains(err.Error(), want) || read(t, path) != content {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestATOMLErrorNamesItsLine(t *testing.T) {
	for _, broken := range []string{"command = node\nargs = []\n", "command = \"node\nargs = []\n", "[b\n", "args = [", "command ="} {
		if _, err := Wrap(save(t, "config.toml", "# mine\n[mcp_servers.a]\n"+broken), program, nil); err == nil || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%q: %v", broken, err)
		}
	}
}

func TestWrapKeepsLinkAndMode(t *testing.T) {
	target := save(t, "real.json", shapes["compact.json"])
	link := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := os.Chmod(target, 0o400); err != nil {
		t.Fatal(err)
	}
	mustWrap(t, link)
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o400 || !strings.Contains(read(t, target), filepath.Dir(link)) {
		t.Errorf("mode %v, content %s", info.Mode(), read(t, target))
	}
}

// FuzzWrap holds that no config loses a byte to being wrapped and unwrapped.
func FuzzWrap(f *testing.F) {
	for name, content := range shapes {
		f.Add(name, content)
	}
	f.Add("a.json", `{"mcpServers":{"a":{"command":"vetgate","args":["guard","--","a"]},"b":{"command":["vetgate","guard","--header","K: v","https://b.example"]},
		"c":{"command":"vetgate","args":["guard","--header","K: v","https://c.example"]}}}`)
	f.Fuzz(func(t *testing.T, name, content string) {
		original, err := (&Config{Alias: client.Alias(name, "mcp.json")}).draft(content)
		if err != nil {
			return
		}
		errs := func() []error { return make([]error, len(original.entries)) }
		d := original.wrapAll(errs(), []string{program, "guard"}, "vetgate.lock").unwrapAll(errs())
		if d.text != content && !slices.ContainsFunc(original.entries, isGuarded) {
			t.Fatalf("%q is restored as %q", content, d.text)
		}
	})
}
