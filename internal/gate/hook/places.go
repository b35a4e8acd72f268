package hook

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/client"
	"github.com/vetgate/vetgate/internal/client/hooksettings"
	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/walk"
)

// A file is one that a call changes.
type file struct {
	path string
	// name is a path that says what kind of file it is, which its own may not do behind a link or a variable.
	name string
}

func (f file) isLock() bool { return strings.EqualFold(filepath.Base(f.name), "vetgate.lock") }

func (f file) holdsHooks() bool { return f.isOneOf("hooks") }

func (f file) isOneOf(section string) bool {
	return slices.ContainsFunc(listOf(section).words, func(glob string) bool { return matchesPath(glob, f.name) })
}

func matchesPath(glob, path string) bool {
	return doublestar.MatchUnvalidated(glob, strings.ToLower(filepath.ToSlash(path)))
}

func (f file) matters() bool {
	return f.isLock() || f.holdsHooks() || f.listsServers() || trustKeys()[f.name] != nil
}

func (f file) listsServers() bool {
	return manifest.IsClientConfig(filepath.ToSlash(f.name)) || f.isOneOf("manifests")
}

// An asset is a file or a folder of vetgate's own.
type asset struct {
	what string
	place
}

func (h *Hook) assets() []asset {
	var all []asset
	add := func(what, path, ending string) {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			all = append(all, asset{what, placeOf(absolute + ending)})
		}
	}
	add("policy", h.Policy, "")
	add("program", h.Self, "")
	add("cache", h.Cache, "")
	add("audit log", h.AuditLog, "")
	add("audit log", h.AuditLog, rotated)
	add("record of the bundles that it has seen", h.State, "")
	return all
}

// A knownFile matters under any other name as well.
type knownFile struct {
	file
	place
}

// knownFiles follows the links only of files that are there, as most are not.
func (h *Hook) knownFiles(project string) []knownFile {
	var all []knownFile
	for _, f := range clientFiles(h.Getenv, project) {
		at := place{written: f.path, real: f.path}
		if _, err := os.Lstat(f.path); err == nil {
			at = placeOf(f.path)
		}
		all = append(all, knownFile{f, at})
	}
	return all
}

// locate makes a path absolute. It leaves ".." in place, since what that means depends on the links before it.
func (h *Hook) locate(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if first, _, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" || first == "~"+h.Getenv("USER") {
		return client.NewMachine(h.Getenv).Home() + path[len(first):]
	}
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// A place is a path as it is written, and as its links make it.
type place struct {
	written, real string
	// info is nil where there is no file.
	info os.FileInfo
}

func placeOf(path string) place {
	info, _ := os.Stat(path)
	return place{filepath.Clean(path), realpath.Of(path), info}
}

// holds reports whether other is p or lies in it. Letter case counts for nothing, as on macOS and Windows.
func (p place) holds(other place) bool {
	within := func(dir, path string) bool {
		const separator = string(filepath.Separator)
		return dir != "" && strings.HasPrefix(strings.ToLower(path)+separator, strings.TrimSuffix(strings.ToLower(dir), separator)+separator)
	}
	return within(p.written, other.written) || within(p.real, other.real)
}

func (p place) isSameFile(other place) bool {
	return strings.EqualFold(p.written, other.written) || strings.EqualFold(p.real, other.real) || os.SameFile(p.info, other.info)
}

// clientFiles lists the configs that the clients with hooks may have, for a user and in projects, and the lockfiles beside them.
func clientFiles(getenv func(string) string, projects ...string) (files []file) {
	machine, usual := client.NewMachine(getenv, projects...), usualMachine(projects...)
	for _, pattern := range clientPatterns() {
		names := usual.Expand(pattern)
		for i, path := range machine.Expand(pattern) {
			f, lock := file{path, path}, filepath.Join(filepath.Dir(path), "vetgate.lock")
			if i < len(names) {
				f.name = names[i]
			}
			for _, f := range []file{f, {lock, lock}} {
				if !slices.Contains(files, f) {
					files = append(files, f)
				}
			}
		}
	}
	return files
}

var clientPatterns = sync.OnceValue(func() (patterns []string) {
	for _, record := range clients.Each() {
		if record.Lines("hooks") == nil {
			continue
		}
		for _, pattern := range append(record.Lines("config"), record.Words("hook-file")...) {
			patterns = append(patterns, slices.DeleteFunc(table.ExpandBraces(pattern), fileop.HasWildcard)...)
		}
	}
	return append(patterns, slices.Sorted(maps.Keys(hooksettings.TrustKeys()))...)
})

// trustKeys has [hooksettings.TrustKeys] by a file's usual name.
var trustKeys = sync.OnceValue(func() map[string][]string {
	byName := map[string][]string{}
	for pattern, keys := range hooksettings.TrustKeys() {
		for _, name := range usualMachine().Expand(pattern) {
			byName[name] = append(byName[name], keys...)
		}
	}
	return byName
})

// trust lists the folders that a file says the user trusts, and the hooks that they have approved.
func (f file) trust(content string) []string {
	return hooksettings.Trust(f.parse(content), trustKeys()[f.name])
}

// usualMachine gives the path that says what a file is, where a variable may have moved it.
func usualMachine(projects ...string) *client.Machine {
	return client.NewMachine(func(name string) string { return map[string]string{"HOME": "/"}[name] }, projects...)
}

// aliasOf returns the name under which to read a file that lies where any client has a config, or "".
func (r *review) aliasOf(name string) string {
	if !slices.Contains([]fact.Language{fact.JSON, fact.TOML, fact.YAML}, walk.LanguageOfFile(strings.ToLower(name))) {
		return ""
	}
	if r.configs == nil {
		machine := client.NewMachine(r.Getenv, "**")
		for _, record := range clients.Each() {
			for _, pattern := range record.Lines("config") {
				for _, glob := range machine.Expand(pattern) {
					r.configs = append(r.configs, configPlace{strings.ToLower(filepath.ToSlash(glob)), record.Value("alias")})
				}
			}
		}
	}
	if i := slices.IndexFunc(r.configs, func(c configPlace) bool { return matchesPath(c.glob, name) }); i >= 0 {
		return cmp.Or(r.configs[i].alias, client.Alias(name, client.Settings))
	}
	return ""
}

type configPlace struct{ glob, alias string }
