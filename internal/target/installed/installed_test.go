package installed

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A home is a temporary home folder. Its name would derail a glob.
type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T) home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return home{t, filepath.Join(dir, "ann [1] {a,b}")}
}

func (h home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// path makes the folder above name.
func (h home) path(name string) string {
	name = filepath.Join(h.dir, name)
	h.must(os.MkdirAll(filepath.Dir(name), 0o755))
	return name
}

func (h home) write(names ...string) {
	for _, name := range names {
		h.must(os.WriteFile(h.path(name), nil, 0o644))
	}
}

func (h home) link(name, to string) { h.must(os.Symlink(filepath.Join(h.dir, to), h.path(name))) }

// install creates each item, given as "CLIENT KIND PATH".
func (h home) install(items []string) {
	for _, item := range items {
		fields := strings.SplitN(item, " ", 3)
		h.write(fields[2] + map[string]string{Skill: "/SKILL.md", Plugin: "/README.md", Commands: "/a.md"}[fields[1]])
	}
}

// expect checks the items and returns the problems. The paths in env lie in the home.
func (h home) expect(goos string, env map[string]string, want ...string) []error {
	h.Helper()
	variables := map[string]string{"HOME": ""}
	if goos == "windows" {
		variables = map[string]string{"USERPROFILE": "", "HOME": "msys"}
	}
	maps.Copy(variables, env)
	items, problems := Find(goos, func(name string) string {
		if value, ok := variables[name]; ok && !strings.HasPrefix(value, "~") {
			return filepath.Join(h.dir, value)
		}
		return variables[name]
	}, "")
	var got []string
	for _, item := range items {
		name, err := filepath.Rel(h.dir, item.Path)
		h.must(err)
		got = append(got, item.Client+" "+item.Kind+" "+filepath.ToSlash(name))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		h.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return problems
}

const everywhere = `shared skill .agents/skills/a
claude-code config .claude.json
claude-code config .claude/settings.json
claude-code skill .claude/skills/a
claude-code commands .claude/commands
claude-code commands .claude/agents
claude-code plugin .claude/plugins/cache/market/a/1.0.0
claude-desktop config APP/Claude/claude_desktop_config.json
codex config .codex/config.toml
codex config .codex/hooks.json
codex skill .codex/skills/.system/a
cursor config .cursor/mcp.json
cursor skill .cursor/skills/a
vscode config APP/Code/User/mcp.json
vscode config APP/Code/User/profiles/-1a2b/mcp.json
windsurf config .codeium/windsurf/mcp_config.json
windsurf config .codeium/mcp_config.json
windsurf skill .codeium/windsurf/skills/a
gemini config .gemini/settings.json
gemini skill .gemini/skills/a
gemini plugin .gemini/extensions/a
copilot config .copilot/mcp-config.json
copilot skill .copilot/skills/a
opencode config .config/opencode/opencode.jsonc
opencode skill .config/opencode/skills/a
cline config .cline/data/settings/cline_mcp_settings.json
cline config APP/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json
cline skill .cline/skills/a
roo config APP/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json
roo skill .roo/skills/a
continue config .continue/config.yaml
continue skill .continue/skills/a
goose skill .config/goose/skills/a
kiro config .kiro/settings/mcp.json
kiro skill .kiro/skills/a
openclaw config .openclaw/openclaw.json
openclaw skill .openclaw/skills/1/2/3/4/5/a
antigravity config .gemini/config/mcp_config.json
antigravity config .gemini/antigravity/mcp_config.json`

func TestEveryClientOnEverySystem(t *testing.T) {
	const unix = `
devin config .config/devin/mcp_config.json
zed config .config/zed/settings.json
goose config .config/goose/config.yaml`
	const windows = `
devin config APP/devin/mcp_config.json
zed config APP/Zed/settings.json
goose config APP/Block/goose/config/config.yaml`
	h, want := newHome(t), map[string][]string{}
	for goos, s := range map[string]struct{ app, own string }{
		"linux":   {".config", unix},
		"darwin":  {"Library/Application Support", unix},
		"windows": {"AppData/Roaming", windows},
	} {
		want[goos] = strings.Split(strings.ReplaceAll(everywhere+s.own, "APP", s.app), "\n")
		h.install(want[goos])
	}
	for goos, items := range want {
		t.Run(goos, func(t *testing.T) {
			if problems := (home{t, h.dir}).expect(goos, nil, items...); problems != nil {
				t.Error(problems)
			}
		})
	}
}

func TestVariablesRelocate(t *testing.T) {
	for _, c := range []struct{ goos, variable, value, ignored, want string }{
		{"linux", "CLAUDE_CONFIG_DIR", "x", ".claude.json", "claude-code config x/.claude.json"},
		{"linux", "CLAUDE_CONFIG_DIR", "~/x", ".claude/settings.json", "claude-code skill x/skills/a"},
		{"darwin", "CODEX_HOME", "x", ".codex/config.toml", "codex config x/config.toml"},
		{"windows", "COPILOT_HOME", "x", ".copilot/mcp-config.json", "copilot config x/mcp-config.json"},
		{"linux", "GEMINI_CLI_HOME", "x", ".gemini/settings.json", "gemini config x/.gemini/settings.json"},
		{"linux", "OPENCLAW_STATE_DIR", "x", ".openclaw/openclaw.json", "openclaw config x/openclaw.json"},
		{"linux", "OPENCODE_CONFIG", "x.json", "opencode.json", "opencode config x.json"},
		{"linux", "XDG_CONFIG_HOME", "x", ".config/zed/settings.json", "vscode config x/Code/User/mcp.json"},
		{"windows", "APPDATA", "x", "AppData/Roaming/Zed/settings.json", "zed config x/Zed/settings.json"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			h := newHome(t)
			h.write(c.ignored)
			h.install([]string{c.want})
			h.expect(c.goos, map[string]string{c.variable: c.value}, c.want)
		})
	}
}

func TestLinksAreResolvedAndListedOnce(t *testing.T) {
	h := newHome(t)
	h.write(".agents/skills/a/SKILL.md", "work/b/skill.md", "work/b/inner/SKILL.md", "dotfiles/cursor")
	h.link(".claude/skills/a", ".agents/skills/a")
	h.link(".claude/skills/b", "work/b")
	h.link(".claude/skills/loop", ".claude/skills")
	h.link(".claude/skills/dead", "gone")
	h.link(".kiro/skills", ".claude/skills")
	h.link(".cursor/mcp.json", "dotfiles/cursor")
	h.link(".kiro/settings/mcp.json", "dotfiles/cursor")
	problems := h.expect("linux", nil, "shared skill .agents/skills/a", "claude-code skill work/b", "cursor config .cursor/mcp.json")
	if len(problems) != 1 || !errors.Is(problems[0], fs.ErrNotExist) {
		t.Errorf("want one dead link, got %v", problems)
	}
}

func TestPluginsStayWhole(t *testing.T) {
	h := newHome(t)
	h.write(".claude/plugins/cache/flat/.claude-plugin/plugin.json", ".claude/plugins/cache/flat/skills/a/SKILL.md",
		".claude/skills/both/SKILL.md", ".claude/skills/both/.claude-plugin/plugin.json", ".gemini/extensions/extension-enablement.json")
	h.expect("linux", nil, "claude-code plugin .claude/plugins/cache/flat", "claude-code plugin .claude/skills/both")
}

func TestUnreadableLocationsAreProblems(t *testing.T) {
	h := newHome(t)
	h.write(".cursor/mcp.json/x", ".kiro/skills/a/SKILL.md")
	h.link(".roo/skills", ".roo/skills")
	want := 2
	if os.Geteuid() > 0 {
		for _, name := range []string{".claude.json", ".claude/skills", ".gemini/extensions"} {
			h.must(os.Mkdir(h.path(name), 0))
			want++
		}
	}
	if problems := h.expect("linux", nil, "kiro skill .kiro/skills/a"); len(problems) != want {
		t.Errorf("want %d problems, got %v", want, problems)
	}
}

func TestNoHomeIsAProblem(t *testing.T) {
	if items, problems := Find("linux", func(string) string { return "" }, ""); items != nil || len(problems) != 1 {
		t.Errorf("got %v and %v", items, problems)
	}
}
