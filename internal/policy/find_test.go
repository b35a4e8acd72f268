package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/sys/userdirs"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestFind(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	at := func(dir string) environment { return environment{"HOME": dir, "APPDATA": dir} }
	write := func(path, mark string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("version: 1\ninstallers: [https://"+mark+"]"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("flag.yaml", "flag")
	write("variable.yaml", "variable")
	write("vetgate/policy.yaml", "working-folder")
	write(filepath.Join(userdirs.Config(at(home).get), "policy.yaml"), "default")
	for _, c := range []struct {
		name, flag  string
		env         environment
		want, fault string
	}{
		{"flag first", "flag.yaml", environment{"VETGATE_POLICY": "variable.yaml"}, "flag", ""},
		{"then the variable", "", environment{"VETGATE_POLICY": "variable.yaml", "HOME": home}, "variable", ""},
		{"then the default", "", at(home), "default", ""},
		{"no default", "", at(t.TempDir()), "", ""},
		{"no home", "", nil, "", ""},
		{"relative home", "", environment{"HOME": ".", "APPDATA": ".", "XDG_CONFIG_HOME": "."}, "", ""},
		{"missing file", "gone.yaml", at(home), "", `reading policy "gone.yaml"`},
		{"a folder", "", environment{"VETGATE_POLICY": "vetgate"}, "", `reading policy "vetgate"`},
	} {
		p, err := Find(c.flag, c.env.get)
		if (err != nil) != (c.fault != "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: got error %v, want %q", c.name, err, c.fault)
		}
		if got := strings.TrimPrefix(strings.Join(p.Installers(), " "), "https://"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
