package hooksettings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tailscale/hujson"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
)

var hook = hooksettings.Hook{Program: "/opt/my tools/vetgate", Deadline: 15 * time.Second}

// A fixture is one client's settings file.
type fixture struct {
	*testing.T
	client *hooksettings.Client
	path   string
}

func newFixture(t *testing.T, name, content string) fixture {
	t.Helper()
	client, err := hooksettings.Find(name)
	f := fixture{t, client, filepath.Join(t.TempDir(), "settings.json")}
	if f.must(err); content != "" {
		f.must(os.WriteFile(f.path, []byte(content), 0o600))
	}
	return f
}

func (f fixture) must(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) after(changed bool, err error) (string, bool) {
	f.must(err)
	written, _ := os.ReadFile(f.path)
	return string(written), changed
}

func (f fixture) install(h hooksettings.Hook) (string, bool) {
	return f.after(f.client.Install(f.path, h))
}

func (f fixture) uninstall() (string, bool) { return f.after(f.client.Uninstall(f.path, hook.Program)) }

func minimized(t *testing.T, content string) string {
	t.Helper()
	short, err := hujson.Minimize([]byte(strings.TrimPrefix(content, "\ufeff") + "\n"))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, content)
	}
	return string(short)
}

func TestEachClientGetsItsOwnShape(t *testing.T) {
	const run = `"type":"command","command":"'/opt/my tools/vetgate' hook"`
	for name, want := range map[string]string{
		"Claude-Code": `{"hooks":{"PreToolUse":[{"matcher":"Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit","hooks":[{` + run + `,"timeout":30}]}],"SessionStart":[{"hooks":[{` + run + `,"timeout":30}]}]}}`,
		"codex":       `{"hooks":{"PreToolUse":[{"matcher":"Bash|apply_patch|Edit|Write","hooks":[{` + run + `,"timeout":30}]}],"SessionStart":[{"hooks":[{` + run + `,"timeout":30}]}]}}`,
		"gemini":      `{"hooks":{"BeforeTool":[{"matcher":"run_shell_command|write_file|replace","hooks":[{` + run + `,"timeout":30000}]}],"SessionStart":[{"hooks":[{` + run + `,"timeout":30000}]}]}}`,
		"cursor": `{"version":1,"hooks":{"beforeShellExecution":[{` + run + `,"timeout":30,"failClosed":true}],` +
			`"preToolUse":[{` + run + `,"timeout":30,"failClosed":true,"matcher":"Write|Delete"}],"sessionStart":[{` + run + `,"timeout":30}]}}`,
		"copilot": `{"version":1,"hooks":{"preToolUse":[{"type":"command","bash":"'/opt/my tools/vetgate' hook","powershell":"& '/opt/my tools/vetgate' hook",` +
			`"timeoutSec":30,"matcher":"bash|powershell|create|edit|apply_patch|str_replace_editor"}],` +
			`"sessionStart":[{"type":"command","bash":"'/opt/my tools/vetgate' hook","powershell":"& '/opt/my tools/vetgate' hook","timeoutSec":30}]}}`,
	} {
		f := newFixture(t, name, "")
		if got, _ := f.install(hook); minimized(t, got) != want {
			t.Errorf("%s:\n got: %s\nwant: %s", name, minimized(t, got), want)
		}
		if left, changed := f.uninstall(); !changed || strings.Contains(left, "vetgate") || name == "copilot" && left != "" {
			t.Errorf("%s: uninstalling left %q", name, left)
		}
	}
}

func TestUninstallGivesBackTheOriginalBytes(t *testing.T) {
	const other = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint && vetgate hook"}, {"command": "echo vetgate hook"}]}`
	for _, original := range []string{
		"{}",
		`{"model":"a","big":12345678901234567890,"text":"<\u00e9>"}`,
		"\ufeff{\r\n\t\"model\": \"a\" // why\r\n}\r\n",
		"// first\n{\n    \"z\": 1, /* kept */\n    \"a\": [1, 2,],\n}\n// last",
		"{\n  // nothing yet\n}\n",
		"{\n  \"hooks\": {\n    \"Stop\": [],\n    \"PreToolUse\": [\n      " + other + " // mine\n    ]\n  },\n  \"z\": null\n}\n",
		"{\"a\": \"x\\\"\" /* a, b */ , // c, d\n}",
		`{"hooks": {"PreToolUse": ["x" /* , */]}}`,
		`{"hooks": {"PreToolUse": []}, "hooks": {"Stop": []}}`,
	} {
		f := newFixture(t, "claude", original)
		installed, changed := f.install(hook)
		if !changed || strings.Count(minimized(t, installed), "/vetgate' hook") != 2 || strings.Contains(original, "\r") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
			t.Errorf("installing in %q gave %q", original, installed)
		}
		if again, changed := f.install(hook); changed || again != installed {
			t.Errorf("installing again gave %q", again)
		}
		if got, _ := f.uninstall(); got != original {
			t.Errorf("\n got: %q\nwant: %q", got, original)
		}
		if _, changed := f.uninstall(); changed {
			t.Errorf("there was more to uninstall from %q", original)
		}
	}
}

func TestInstallFollowsTheLayout(t *testing.T) {
	got, _ := newFixture(t, "gemini", "{\n\t\"theme\": \"dark\" // at night\n}\n").install(hook)
	if want := "{\n\t\"theme\": \"dark\", // at night\n\t\"hooks\": {\n\t\t\"BeforeTool\": [\n\t\t\t{\n\t\t\t\t\"matcher\""; !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "\n\t\t]\n\t}\n}\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestInstallReplacesAnEarlierHook(t *testing.T) {
	f := newFixture(t, "claude", `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"/old/vetgate","args":["hook"]},{"command":"lint"}]}]}}`)
	got, _ := f.install(hooksettings.Hook{Program: "/new/vetgate", Flags: []string{"--policy", "/a b.yaml"}})
	if strings.Contains(got, "/old/") || !strings.Contains(got, `[{"command":"lint"}]`) || !strings.Contains(got, `/new/vetgate hook --policy '/a b.yaml'`) {
		t.Errorf("got %s", got)
	}
}

func TestALinkAndAModeAreKept(t *testing.T) {
	f := newFixture(t, "claude", "{}")
	kept := f.path
	f.path += ".link"
	f.must(os.Symlink(kept, f.path))
	f.install(hook)
	info, err := os.Stat(kept)
	if f.must(err); info.Mode() != 0o600 || info.Size() <= 2 {
		t.Errorf("the linked file has mode %v and %d bytes", info.Mode(), info.Size())
	}
}

func TestItsOwnFileStaysIfItHoldsMoreOrIsALink(t *testing.T) {
	for _, original := range []string{`{"version":1,"hooks":{}} // ours`, `{"note":1,"version":1,"hooks":{}}`} {
		f := newFixture(t, "copilot", original)
		f.install(hook)
		if left, _ := f.uninstall(); left != original {
			t.Errorf("got %q, want %q", left, original)
		}
	}
	f := newFixture(t, "copilot", "{}")
	f.must(os.Symlink(f.path, f.path+".link"))
	f.path += ".link"
	f.install(hook)
	if left, _ := f.uninstall(); minimized(t, left) != `{"version":1,"hooks":{}}` {
		t.Errorf("the linked file holds %q", left)
	}
}

func TestWhatIsNotSettingsIsRefused(t *testing.T) {
	for _, content := range []string{`{"a":`, `[]`, `{"hooks":[]}`, `{"hooks":{"PreToolUse":{}}}`, "\xff\xfe{\x00}\x00", strings.Repeat("[", 1<<20)} {
		f := newFixture(t, "claude", content)
		if _, err := f.client.Install(f.path, hook); err == nil || !strings.Contains(err.Error(), "left as it is") {
			t.Errorf("%.20q: got %v", content, err)
		}
	}
}

func TestTheClientsOwnVariablesMoveTheFile(t *testing.T) {
	env := map[string]string{"HOME": "/h", "CLAUDE_CONFIG_DIR": "/c", "CODEX_HOME": "~/x", "GEMINI_CLI_HOME": "/g"}
	for name, want := range map[string]string{
		"claude": "/c/settings.json", "codex": "/h/x/hooks.json", "gemini": "/g/.gemini/settings.json",
		"cursor": "/h/.cursor/hooks.json", "copilot": "/h/.copilot/hooks/vetgate.json",
	} {
		client := newFixture(t, name, "").client
		if got, err := client.File(func(name string) string { return env[name] }, "", false); err != nil || got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, err := client.File(func(string) string { return "" }, "", false); err == nil {
			t.Errorf("%s has a file with no home folder", name)
		}
	}
}
