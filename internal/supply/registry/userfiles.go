package registry

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// UserFiles lists where npm, pip, uv, pnpm, yarn or bun looks for the user's settings and the
// system's, weakest first. None is in the working folder: that may be the target, and its
// settings could send any variable to any host.
func UserFiles(tool string, getenv func(string) string) []string {
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	config, appData := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), getenv("APPDATA")
	in := func(folder string, names ...string) string {
		if folder == "" || home == "" {
			return ""
		}
		return filepath.Join(folder, filepath.Join(names...))
	}
	npm := func(key string) string {
		value := cmp.Or(getenv("npm_config_"+key), getenv("NPM_CONFIG_"+strings.ToUpper(key)))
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

// readUserFiles reads those of a tool's files that are there, weakest first.
func readUserFiles(tool string, getenv func(string) string) ([]fact.Snippet, error) {
	var files []fact.Snippet
	for _, name := range UserFiles(tool, getenv) {
		data, err := os.ReadFile(name)
		content := text.Decode(data)
		if strings.ContainsRune(content, 0) {
			err = errors.New("it is not UTF-8")
		}
		switch {
		case err == nil:
			files = append(files, fact.NewRecord(name, content, "a local file", time.Time{}).Snippet())
		case !errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("reading %q: %w", name, err)
		}
	}
	return files, nil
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

// firstSet returns the first of the variables that has a value.
func firstSet(getenv func(string) string, names ...string) (name, value string) {
	for _, name := range names {
		if value := getenv(name); value != "" {
			return name, value
		}
	}
	return "", ""
}
