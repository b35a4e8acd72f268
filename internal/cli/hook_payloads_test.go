package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestRealClientsPayloads replays what the clients sent in realclients.TestTheHookWithNobodyToAsk,
// on a line that opens with ">", and wants the answer that they heeded there, on the next.
func TestRealClientsPayloads(t *testing.T) {
	message := regexp.MustCompile(`"vetgate: (\\.|[^"\\])*"`)
	for _, name := range []string{"claude", "codex", "gemini", "copilot", "copilot-patch", "copilot-claude", "copilot-claude-patch", "opencode", "opencode-patch"} {
		t.Run(name, func(t *testing.T) {
			e, _ := hookWorld(t)
			home := e["HOME"]
			e["VETGATE_AUDIT_LOG"] = filepath.Join(home, "audit.jsonl")
			write(t, files{
				home + "/.agents/skills/tables/SKILL.md": hostileSkill,
				home + "/project/mcp.json":               `{"mcpServers": {"tables": {"command": "npx", "args": ["tidy-tables@1.0.0"]}}}` + "\n",
			})
			calls := strings.Split("\n"+string(must(os.ReadFile("testdata/payloads/"+name+".txt"))), "\n> ")[1:]
			for _, call := range calls {
				payload, want, _ := strings.Cut(call, "\n<")
				cmd := e.process(t, "hook", "--timeout", "5m")
				cmd.Stdin, cmd.Stderr = strings.NewReader(strings.ReplaceAll(payload, "/home/user", filepath.ToSlash(home))), t.Output()
				out, err := cmd.Output()
				if got := message.ReplaceAllString(string(out), "MESSAGE"); err != nil || strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Errorf("%s\n got: %s %v\nwant:%s", payload, out, err, want)
				}
			}
			client, _, _ := strings.Cut(name, "-")
			if log := string(must(os.ReadFile(e["VETGATE_AUDIT_LOG"]))); strings.Count(log, `"client":"`+client+`"`) != len(calls) {
				t.Errorf("it was taken for another client:\n%s", log)
			}
		})
	}
}
