package target

import (
	"errors"
	"os"
	"testing"
	"testing/fstest"
)

func TestFromPasted(t *testing.T) {
	for pasted, want := range map[string]string{
		"github.com/o/r":                                          "https://github.com/o/r",
		"<http://WWW.GitHub.com/o/r/>\n":                          "https://github.com/o/r",
		"github.com/o/r.git#v1:a/b":                               "https://github.com/o/r.git#v1:a/b",
		"https://github.com/o/r?tab=readme-ov-file#install":       "https://github.com/o/r",
		"https://github.com/o/r/issues/3#top":                     "https://github.com/o/r",
		"https://github.com/o/r/releases/tag/v1.0":                "https://github.com/o/r#v1.0",
		"https://github.com/o/r/releases/download/v1/a.skill":     "https://github.com/o/r/releases/download/v1/a.skill",
		"github.com/o/r/blob/main/a%20b/SKILL.md?plain=1#L4":      "https://github.com/o/r/blob/main/a%20b/SKILL.md",
		"https://raw.githubusercontent.com/o/r/main/a/SKILL.md":   "https://github.com/o/r/blob/main/a/SKILL.md",
		"gitlab.com/g/issues/r/-/tree/v1/a?ref_type=heads":        "https://gitlab.com/g/issues/r/-/tree/v1/a",
		"codeberg.org/o/r/src/branch/main/a":                      "https://codeberg.org/o/r/tree/main/a",
		"https://www.npmjs.com/package/@o/p/v/1.2.3?activeTab=co": "npm:@o/p@1.2.3",
		"npmjs.com/package/pad":                                   "npm:pad",
		"https://pypi.org/project/notes/1.0/#files":               "pypi:notes==1.0",
		"pypi.org/project/notes/":                                 "pypi:notes",
	} {
		if got := FromPasted(pasted); got != want {
			t.Errorf("%q: got %q, want %q", pasted, got, want)
		}
	}
	for _, same := range []string{"", "-", "o/r", "./github.com/o/r", "npm:@o/p", "git@github.com:o/r.git", "github:o/r", "file:///srv/r", "https://npmjs.com.invalid/package/pad", "my skills/a"} {
		if got := FromPasted(same); got != same {
			t.Errorf("%q became %q", same, got)
		}
	}
}

func TestAFolderComesBeforeAPage(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("github.com/o/r", 0o700); err != nil {
		t.Fatal(err)
	}
	if got := Named("github.com/o/r"); got != "github.com/o/r" {
		t.Errorf("got %q", got)
	}
}

func TestTheBundleThatHoldsAFile(t *testing.T) {
	holders := map[string]string{
		"p/.claude-plugin/plugin.json": "p", "p/agents/a.md": "p", "p/skills/s/SKILL.md": "p/skills/s", "p/skills/s/scripts/package.json": "p/skills/s",
		"servers/x/package.json": "servers/x", "servers/x/src/index.js": "servers/x", "agents/b.md": "agents/b.md", "dist/c.skill": "dist/c.skill", "README.md": ".",
	}
	tree := fstest.MapFS{}
	for file := range holders {
		tree[file] = &fstest.MapFile{}
	}
	for file, want := range holders {
		if got := bundleOf(tree, file); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestAClientCannotHaveTheOperatorsKeysUsed(t *testing.T) {
	hosts := []string{"git.invalid"}
	if _, err := Remote("https://git.invalid/o/r", hosts); err != nil {
		t.Error(err)
	}
	for _, overSSH := range []string{"ssh://git@git.invalid/o/r", "git@git.invalid:o/r", "httpd@git.invalid:o/r"} {
		if source, err := Remote(overSSH, hosts); !errors.Is(err, ErrNotRemote) {
			t.Errorf("%s: got %q, %v", overSSH, source, err)
		}
	}
}
