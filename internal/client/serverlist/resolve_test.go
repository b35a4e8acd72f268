package serverlist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	variables := map[string]string{"A": "a", "HOME": "/home", "API_KEY": "k"}
	for _, c := range []struct{ file, entry, want string }{
		{".mcp.json", `"command": "s", "args": ["${A}", "${B:-b}", "${B:-}", "${env:A}", "{env:A}", "$A", "${x%y}"]`, "{[s a b  a a $A ${x%y}] [] ROOT  map[]}"},
		{".gemini/settings.json", `"command": "s", "args": ["$A"], "cwd": "sub"`, "{[s a] [] ROOT/sub  map[]}"},
		{".vscode/mcp.json", `"command": "${workspaceFolder}${/}s", "env": {"K": "${input:api-key}", "N": 1}`, "{[ROOT/s] [K=k N=1] ROOT  map[]}"},
		{".kiro/settings/mcp.json", `"command": "npx -y s", "envFile": ".env", "env": {"E": "own"}`, "{[npx -y s] [E=file Q=two words E=own] ROOT  map[]}"},
		{"samples.json", `"command": "s", "args": ["${OWN}"], "env": {"OWN": "v"}, "env_vars": ["A", "B"], "cwd": "~"`, "{[s ${OWN}] [OWN=v A=a] /home  map[]}"},
		{"mcp.json", `"url": "https://${A}.example", "bearer_token_env_var": "API_KEY"`, "{[] [] ROOT https://a.example map[Authorization:[Bearer k]]}"},
		{"mcp.json", `"command": "s", "env": {"B": "${B}"}`, "it uses ${B}; set the variable B"},
		{"mcp.json", `"command": "s", "envFile": "none"`, `its envFile "none" is missing`},
		{"mcp.json", `"url": "https://a.example", "headers": {"K": "{file:.env}"}`, "takes a value from a file"},
	} {
		root := filepath.Dir(save(t, ".env", "\ufeffE=file # note\r\n# C=no\r\nexport Q=\"two words\"\r\n"))
		path := filepath.Join(root, c.file)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		write(t, path, `{"mcpServers": {"s": {`+c.entry+`}}}`)
		config, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		entries, err := config.Entries()
		if err != nil {
			t.Fatal(err)
		}
		launch, err := config.Resolve(entries[0], func(name string) string { return variables[name] })
		got := filepath.ToSlash(strings.ReplaceAll(fmt.Sprint(launch), root, "ROOT"))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.entry, got, c.want)
		}
	}
}
