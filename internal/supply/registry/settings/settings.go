// Package settings reads the files in which installers keep their settings, and knows where a user's are.
package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
)

// An Entry is one setting. Of two with the same key, the later counts.
type Entry struct {
	Key   string
	Value fact.Snippet
}

// Last returns the value that counts for a key.
func Last(entries []Entry, key string) fact.Snippet {
	for _, e := range slices.Backward(entries) {
		if e.Key == key {
			return e.Value
		}
	}
	return fact.Snippet{}
}

// UserFiles lists where npm, pip, uv, pnpm, yarn or bun looks for the user's settings and the
// system's, weakest first. None is in the working folder: that may be the target, and its
// settings could send any variable to any host.
func UserFiles(tool string, getenv func(string) string) []string {
	_, home := remote.FirstSet(getenv, "HOME", "USERPROFILE")
	config, appData := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), getenv("APPDATA")
	in := func(folder string, names ...string) string {
		if folder == "" || home == "" {
			return ""
		}
		return filepath.Join(folder, filepath.Join(names...))
	}
	npm := func(key string) string {
		_, value := remote.FirstSet(getenv, "npm_config_"+key, "NPM_CONFIG_"+strings.ToUpper(key))
		if rest, inHome := strings.CutPrefix(value, "~/"); inHome {
			return in(home, rest)
		}
		return value
	}
	etc := "/etc"
	if getenv("PATH") == "" { // no installer of this machine would be found
		etc = ""
	}
	var files []string
	switch tool {
	case "npm":
		prefix := cmp.Or(npm("prefix"), NodePrefix(getenv))
		files = []string{cmp.Or(npm("globalconfig"), in(prefix, "etc", "npmrc")), cmp.Or(npm("userconfig"), in(home, ".npmrc"))}
	case "pnpm":
		files = []string{in(config, "pnpm", "rc"), in(config, "pnpm", "config.yaml")}
	case "yarn":
		files = []string{in(home, ".yarnrc"), in(home, ".yarnrc.yml")}
	case "bun":
		files = []string{in(config, ".bunfig.toml"), in(home, ".bunfig.toml")}
	case "pip":
		if getenv("PIP_CONFIG_FILE") == os.DevNull {
			return nil
		}
		files = []string{
			in(etc, "xdg", "pip", "pip.conf"), in(etc, "pip.conf"), in(home, ".pip", "pip.conf"), in(config, "pip", "pip.conf"), in(appData, "pip", "pip.ini"),
			in(home, "Library", "Application Support", "pip", "pip.conf"), in(getenv("VIRTUAL_ENV"), "pip.conf"), getenv("PIP_CONFIG_FILE"),
		}
	case "uv":
		files = []string{in(etc, "uv", "uv.toml"), in(config, "uv", "uv.toml"), in(appData, "uv", "uv.toml")}
		if named := getenv("UV_CONFIG_FILE"); named != "" {
			files = []string{named}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !filepath.IsAbs(file) || file == os.DevNull })
}

// Program returns the first file of a name on the PATH, or "".
func Program(name string, getenv func(string) string) string {
	for _, folder := range filepath.SplitList(getenv("PATH")) {
		if _, err := filepath.EvalSymlinks(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// NodePrefix returns the folder in which the node on the PATH is installed, or "".
func NodePrefix(getenv func(string) string) string {
	if node, err := filepath.EvalSymlinks(Program("node", getenv)); err == nil && filepath.Base(node) == "node" {
		return filepath.Dir(filepath.Dir(node))
	}
	return ""
}

// lines cuts a file at any kind of line end, and drops a byte-order mark and blank lines.
func lines(file fact.Snippet) []fact.Snippet {
	var all []fact.Snippet
	for start := len(file.Text) - len(strings.TrimPrefix(file.Text, "\ufeff")); start < len(file.Text); {
		end := len(file.Text)
		if i := strings.IndexAny(file.Text[start:], "\r\n"); i >= 0 {
			end = start + i
		}
		if strings.TrimSpace(file.Text[start:end]) != "" {
			all = append(all, file.Slice(start, end))
		}
		start = end + 1
	}
	return all
}

// placed gives a value the place that it has in its line, or else the line's.
func placed(value string, line fact.Snippet) fact.Snippet {
	if start := strings.LastIndex(line.Text, value); start >= 0 && value != "" {
		return line.Slice(start, start+len(value))
	}
	return fact.Snippet{Text: value, At: line.At}
}
