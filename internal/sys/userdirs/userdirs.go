// Package userdirs finds vetgate's folders for a user, from the environment that it is given.
// A folder is "" if that gives none. A relative one would lie in the working folder, which may be the target.
package userdirs

import (
	"cmp"
	"path/filepath"
	"runtime"
)

// A kind is where each system keeps one kind of file.
type kind struct {
	// windows and xdg are variables. macOS and unix are below the home folder.
	windows, macOS, xdg, unix string
}

var (
	config = kind{"APPDATA", "Library/Application Support", "XDG_CONFIG_HOME", ".config"}
	cache  = kind{"LocalAppData", "Library/Caches", "XDG_CACHE_HOME", ".cache"}
	state  = kind{"LocalAppData", "Library/Logs", "XDG_STATE_HOME", ".local/state"}
)

// Config holds the policy.
func Config(getenv func(string) string) string { return config.on(runtime.GOOS, getenv) }

// Cache holds what can be fetched or worked out again.
func Cache(getenv func(string) string) string {
	return cmp.Or(getenv("VETGATE_CACHE_DIR"), cache.on(runtime.GOOS, getenv))
}

// State holds logs.
func State(getenv func(string) string) string { return state.on(runtime.GOOS, getenv) }

func (k kind) on(system string, getenv func(string) string) string {
	dir := filepath.Join(getenv("HOME"), k.unix)
	switch {
	case system == "windows":
		dir = getenv(k.windows)
	case system == "darwin":
		dir = filepath.Join(getenv("HOME"), k.macOS)
	case filepath.IsAbs(getenv(k.xdg)):
		dir = getenv(k.xdg)
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "vetgate")
}
