package gitrepo

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for s, want := range map[string]Address{
		"https://h.example/o/r.git":                          {URL: "https://h.example/o/r.git"},
		"git+ssh://git@h.example:22/o/r#v1.0":                {URL: "ssh://git@h.example:22/o/r", Ref: "v1.0"},
		"git@h.example:o/r.git#fix/it:skills/a/":             {URL: "git@h.example:o/r.git", Ref: "fix/it", Subfolder: "skills/a"},
		"git://h.example/r#:./a":                             {URL: "git://h.example/r", Subfolder: "a"},
		"file:///srv/r":                                      {URL: "file:///srv/r"},
		"github:o/r#main":                                    {URL: "https://github.com/o/r.git", Ref: "main"},
		"https://github.com/o/r/tree/main#readme":            {URL: "https://github.com/o/r", Ref: "main"},
		"https://github.com/o/r/tree/fix/it/.claude/a%20b":   {URL: "https://github.com/o/r", Ref: "fix/it/.claude/a b", browsed: true},
		"https://github.com/o/r/blob/main/a/SKILL.md#L3":     {URL: "https://github.com/o/r", Ref: "main/a/SKILL.md", browsed: true, ShowsFile: true},
		"https://h.example/g/s/r/-/tree/v1/a?ref_type=heads": {URL: "https://h.example/g/s/r", Ref: "v1/a", browsed: true},
	} {
		if got, ok, err := Parse(s); got != want || !ok || err != nil {
			t.Errorf("Parse(%q) = %#v, %v, %v", s, got, ok, err)
		}
		if again, _, _ := Parse(want.String()); again != want {
			t.Errorf("%q reads back as %#v", want, again)
		}
	}
}

func TestParseLeavesOtherTargets(t *testing.T) {
	for _, s := range []string{"", ".", "o/r", "git+x", `C:\skills`, "npm:@o/r@1", "pypi:a==1", "ext::sh -c x", "git+ext::x", "./a@b:c", "ftp://h.example/r"} {
		if _, ok, err := Parse(s); ok || err != nil {
			t.Errorf("Parse(%q) = %v, %v", s, ok, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, s := range []string{
		"github:o", "github:o/..", "https://h.example", "https:///r", "https://u:secret@h.example:x/r",
		"ssh://-oProxyCommand=x/r", "ssh://-u@h.example/r", "git@-h:r", "git@h.example:-r", "git@h.example:r\n",
		"github:o/r#--upload-pack=x", "github:o/r#+main", "github:o/r#a*", "github:o/r#main~1", "github:o/r#main:../x",
		"https://h.example/o/r/-/issues/1", "https://github.com/o/r/tree/main/../x", "https://github.com/o/r/tree/-x/y",
	} {
		if _, ok, err := Parse(s); !ok || err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("Parse(%q) = %v, %v", s, ok, err)
		}
	}
}

func TestStringHidesCredentials(t *testing.T) {
	for _, url := range []string{
		"https://secret@h.example/r", "https://u:a@secret@h.example/r", "ssh://git:secret@h.example/r",
		"https://h.example/r?token=secret", "https://u:a/secret@h.example/r",
	} {
		if got := (Address{URL: url}).String(); strings.Contains(got, "secret") || !strings.HasSuffix(got, "h.example/r") {
			t.Errorf("%s shows as %s", url, got)
		}
	}
}
