package userdirs

import (
	"path/filepath"
	"testing"
)

func TestEachSystemHasItsOwnFolder(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct{ system, home, xdg, want string }{
		{"linux", root, "", root + "/.config/vetgate"},
		{"linux", root, root + "/xdg", root + "/xdg/vetgate"},
		{"linux", ".", ".", ""},
		{"darwin", root, root + "/xdg", root + "/Library/Application Support/vetgate"},
		{"windows", root, root + "/xdg", root + "/Roaming/vetgate"},
	} {
		env := map[string]string{"HOME": c.home, "APPDATA": root + "/Roaming", "XDG_CONFIG_HOME": c.xdg}
		if got := config.on(c.system, func(name string) string { return env[name] }); got != filepath.FromSlash(c.want) {
			t.Errorf("%s: got %q, want %q", c.system, got, c.want)
		}
	}
}
