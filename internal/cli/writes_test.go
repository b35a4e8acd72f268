package cli_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vetgate/vetgate/internal/live/livetest"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
	"github.com/vetgate/vetgate/reporters"
)

func TestAReportReplacesNoInput(t *testing.T) {
	all := files{
		"s/SKILL.md": cleanSkill, "s/docs/notes.txt": "Be brief.\n", "s/pkg/__init__.py": "", "old/SKILL.md": cleanSkill, "old/a.txt": "a\n",
		"s.zip": zipOf(t, files{"SKILL.md": cleanSkill}), "kept/policy.txt": "version: 1\n",
		"package.json": "{}", "package-lock.json": `{"lockfileVersion": 3, "packages": {}}`, ".npmrc": "fund=false\n",
		"app/deps.in": "-r ../more.txt\n", "more.txt": "# none\n", "server.js": "// none\n", "secrets.txt": "A=1\n", "vetgate.lock": "{}",
		"servers.json":               `{"mcpServers": {"a": {"command": "./absent", "envFile": "${workspaceFolder}/secrets.txt"}}}`,
		"home/.claude/commands/a.md": "Be brief.\n",
	}
	enter(t, all)
	if err := errors.Join(os.Symlink("s/docs", "docs"), os.Symlink("s/docs/notes.txt", "notes"), os.Symlink("kept/policy.txt", "policy"), os.Link("s.zip", "twin"), os.Symlink("../more.txt", "old/linked")); err != nil {
		t.Skip(err)
	}
	run(t, "scan s -f json -o baseline")
	all["baseline"] = string(must(os.ReadFile("baseline")))
	home := must(filepath.Abs("home"))
	for _, line := range []string{
		"scan s -o s/SKILL.md", "scan s -o s/docs/notes.txt", "scan s --also json=s/docs/notes.txt", "scan --each . -o s/docs/notes.txt", "scan s -o s/pkg/__init__.py",
		"scan s -o docs/notes.txt", "scan s -o notes", "scan docs -o s/docs/notes.txt", "scan s -o docs/../docs/notes.txt",
		"scan s.zip -o s.zip", "scan s.zip -o twin", "scan s --baseline baseline -o baseline",
		"scan s --policy policy -o policy", "scan s --policy policy -o kept/policy.txt", "scan s --policy kept/policy.txt -o policy",
		"scan servers.json -o secrets.txt", "scan old -o more.txt",
		"diff old s -o old/a.txt", "diff old s -o s/docs/notes.txt",
		"gate -o package.json npm install", "gate -o package-lock.json npm ci", "gate -o .npmrc npm install",
		"gate -o more.txt -- pip install -r app/deps.in", "gate --dir app --file deps.in -o app/deps.in", "gate -o server.js node server.js",
		"probe -o server.js -- ./absent server.js", "pin servers.json -o secrets.txt", "check servers.json -o vetgate.lock", "pin servers.json -o servers.json",
		"allow https://wiki.invalid/mcp --policy new.yaml -o new.yaml", "scan --installed -o home/.claude/commands/a.md",
	} {
		if code, _, stderr := (env{"HOME": home, "USERPROFILE": home}).run(t, line); code != 2 || !strings.Contains(stderr, "would replace") {
			t.Errorf("%s: exit %d: %s", line, code, stderr)
		}
		for file, text := range all {
			if string(must(os.ReadFile(file))) != text {
				t.Fatalf("%s has changed %s", line, file)
			}
		}
	}
}

func TestAReportReplacesAnEarlierOne(t *testing.T) {
	enter(t, files{"s/SKILL.md": cleanSkill, "s/empty": "", "bad/SKILL.md": hostileSkill, "elsewhere.txt": "old\n", "none/.keep": ""})
	for _, format := range reporters.Formats {
		for _, earlier := range []string{"scan s", "scan bad", "scan s bad", "scan --each s", "scan --each bad", "scan --each none", "scan --installed", "diff s bad", "gate true"} {
			_ = os.Remove("s/report")
			for _, line := range []string{earlier + " -f " + string(format), "scan s"} {
				if code, _, stderr := (env{"HOME": must(filepath.Abs("none"))}).run(t, line+" -o s/report"); code > 1 {
					t.Errorf("%s, after %s as %s: %s%.80s", line, earlier, format, stderr, must(os.ReadFile("s/report")))
				}
			}
		}
	}
	for _, line := range []string{"scan s -o s/empty", "scan s -o elsewhere.txt", "gate true -o elsewhere.txt"} {
		write(t, files{"elsewhere.txt": "old\n"})
		if code, _, stderr := run(t, line); code != 0 {
			t.Errorf("%s: exit %d: %s", line, code, stderr)
		}
	}
}

// sideBySide starts a process for each line, and counts those that exit 0.
func (e env) sideBySide(t *testing.T, lines ...string) (passed int) {
	t.Helper()
	var all sync.WaitGroup
	errs := make([]error, len(lines))
	for i, line := range lines {
		cmd := e.process(t, strings.Fields(line)...)
		all.Go(func() { errs[i] = cmd.Run() })
	}
	all.Wait()
	for _, err := range errs {
		if err == nil {
			passed++
		}
	}
	return passed
}

func approvals(t *testing.T) (all []string) {
	t.Helper()
	for _, a := range must(policy.Find("policy.yaml", env{}.get)).Allowlist().Approvals {
		all = append(all, strings.TrimSpace(a.Service+" "+a.URL+a.Package()+" "+a.Version))
	}
	return all
}

func TestEveryAllowThatPassesStands(t *testing.T) {
	enter(t, nil)
	var lines []string
	for i := range 6 {
		// Of those on one host, only the first can have the host's name.
		lines = append(lines, fmt.Sprintf("allow --policy policy.yaml https://h%d.invalid/mcp", i), fmt.Sprintf("allow --policy policy.yaml https://same.invalid/%d", i))
	}
	passed := env{}.sideBySide(t, lines...)
	if got, left := approvals(t), must(os.ReadDir(".")); passed != 7 || len(got) != passed || len(left) != 1 {
		t.Errorf("%d passed, and left %q in %v", passed, got, left)
	}
}

func TestEveryPinThatPassesStands(t *testing.T) {
	server := livetest.Stdio(t, offering("get_weather", "Get the weather for a city."))
	enter(t, nil)
	var lines []string
	for i := range 8 {
		config := fmt.Sprintf("config%d.json", i)
		write(t, files{config: configOf("weather", launchOf(server))})
		lines = append(lines, "pin "+config)
	}
	passed := env{}.sideBySide(t, lines...)
	if pins := must(lockfile.Load(lockfile.FileName)).Servers; passed != len(lines) || len(pins) != passed {
		t.Errorf("%d passed, and left %d pins", passed, len(pins))
	}
}

func TestATypoInAnEntryDoesNotDropItsPin(t *testing.T) {
	launch := launchOf(livetest.Stdio(t, offering("get_weather", "Get the weather for a city.")))
	enter(t, files{".mcp.json": configOf("a", launch, "b", launch)})
	env{}.says(t, "pin .mcp.json", 0)
	pinned := lockText(t)
	write(t, files{".mcp.json": configOf("a", launch, "b", strings.Replace(launch, `"command"`, `"comand"`, 1))})
	env{}.says(t, "check .mcp.json", 1)
	if (env{}).says(t, "pin .mcp.json", 1); lockText(t) != pinned {
		t.Errorf("the lock has become %s", lockText(t))
	}
}

func TestGuardAndHookShareOneSettingsFile(t *testing.T) {
	enter(t, nil)
	home := must(filepath.Abs("."))
	for range 5 {
		write(t, files{".gemini/settings.json": `{"mcpServers": {"a": {"command": "node", "args": ["a.js"]}}}`})
		passed := env{"HOME": home, "USERPROFILE": home}.sideBySide(t, "guard install .gemini/settings.json", "hook install gemini")
		if text := string(must(os.ReadFile(".gemini/settings.json"))); passed != 2 || !strings.Contains(text, `"guard"`) || !strings.Contains(text, "BeforeTool") {
			t.Fatalf("%d passed, and left %s", passed, text)
		}
	}
}

func TestAllowDropsNoEntry(t *testing.T) {
	enter(t, files{"policy.yaml": "version: 1\nallow:\n  servers:\n    own: {egress: &hosts [a.invalid]}\n    twin: {egress: *hosts}\n"})
	e := env(supplytest.Start(t, files{"npm:left-kit@1.0.0": "", "npm:left-kit@1.0.1": ""}).Env())
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"https://wiki.invalid/mcp", 0, `as "wiki.invalid"`},
		{"https://notes.invalid/mcp", 0, `as "notes.invalid"`},
		{"https://wiki.invalid/other", 2, "--name"},
		{"npm:left-kit@1.0.0 --name notes.invalid", 2, "--replace"},
		{"https://notes.invalid/v2 --name notes.invalid --replace", 0, "in place of https://notes.invalid/mcp"},
		{"npm:left-kit@1.0.0", 0, `as "left-kit"`},
		{"npm:left-kit@1.0.1", 0, "in place of npm:left-kit 1.0.0"},
		{"npm:left-kit@1.0.0 --name older", 0, `as "older"`},
		{"npm:left-kit@1.0.0", 2, "both approve"},
		{"https://own.invalid/mcp --name own --egress b.invalid", 2, `service "twin" too`},
	} {
		if code, _, stderr := e.run(t, "allow --policy policy.yaml "+c.line); code != c.code || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: exit %d: %s", c.line, code, stderr)
		}
	}
	const want = "own, twin, wiki.invalid https://wiki.invalid/mcp, notes.invalid https://notes.invalid/v2, left-kit npm:left-kit 1.0.1, older npm:left-kit 1.0.0"
	if got := strings.Join(approvals(t), ", "); got != want {
		t.Errorf("the policy has %s", got)
	}
}
