package planner

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/supply/registry/settings"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// registries are one source's settings, by npm's keys: "registry" and "@scope:registry".
type registries map[string]fact.Snippet

func registryKey(scope string) string {
	if scope == "" {
		return "registry"
	}
	return "@" + strings.TrimPrefix(scope, "@") + ":registry"
}

// nodeRegistries gives the step's packages the registry that the command or the project names.
// A setting for a package's scope beats any general one, wherever each is made.
func (s *step) nodeRegistries() {
	project := sync.OnceValue(s.projectRegistries)
	s.settle(func(name string) ([]fact.Snippet, bool) {
		for _, key := range []string{registryKey(scopeOf(name)), "registry"} {
			if registry, isSet := s.nodeRegistry(key, project()); isSet {
				return s.indexes(registry), false
			}
		}
		return nil, false
	})
}

// scopeRegistries gives the registry that is named for each scope, since a dependency may be in any.
func (s *step) scopeRegistries() map[string]string {
	project, byScope := s.projectRegistries(), map[string]string{}
	keys := slices.AppendSeq([]string{"registry"}, maps.Keys(project))
	for _, set := range s.settings() {
		keys = append(keys, set.Key)
	}
	for _, o := range s.Options {
		keys = append(keys, strings.TrimPrefix(o.Name, "--"))
	}
	for _, key := range keys {
		if scope, ok := strings.CutSuffix(key, "registry"); ok && key == registryKey(strings.TrimSuffix(scope, ":")) {
			if registry, _ := s.nodeRegistry(key, project); registry.Text != "" {
				byScope[strings.TrimSuffix(scope, ":")] = registry.Text
			}
		}
	}
	return byScope
}

// nodeRegistry follows npm's order: options, variables, the project, the user. A setting
// of the user's own environment is returned empty.
func (s *step) nodeRegistry(key string, project registries) (registry fact.Snippet, isSet bool) {
	for _, o := range slices.Backward(s.Options) {
		if o.Meaning == key || o.Meaning == "scope-registry" && strings.HasSuffix(o.Name, key) && key != "registry" {
			return s.word(o.Value), true
		}
	}
	names := listedFor("registry-variables", s.Tool)
	if key != "registry" {
		names = []string{strings.ToUpper("npm_config_" + key)}
	}
	if registry = s.firstVariable(names); registry.Text != "" {
		return registry, true
	}
	configured := settings.Last(s.configured[fact.NPM], key)
	registry, isSet = project[key]
	if s.userSets(names) {
		registry, isSet = fact.Snippet{}, true
	}
	if !isSet {
		return configured, configured.Text != ""
	}
	s.noteOutranked(configured)
	return registry, true
}

// nodeRoot returns the folder whose settings the step goes by, or "". The home folder's are the user's own.
func (s *step) nodeRoot() string {
	if s.Ecosystem != fact.NPM || s.isGlobal() && s.Tool == "npm" {
		return ""
	}
	folder := cmp.Or(s.nearest(s.folder, "package.json", "node_modules"), s.folder)
	if folder = cmp.Or(s.workspaceOf(folder), folder); folder == s.home() {
		return ""
	}
	return folder
}

// nodeFolders lists the folders whose settings count, weakest first. yarn also reads those above the project.
func (s *step) nodeFolders() (folders []string) {
	for folder := range upFrom(s.nodeRoot()) {
		if folder == s.home() || folders != nil && s.Tool != "yarn" {
			break
		}
		folders = slices.Insert(folders, 0, folder)
	}
	return folders
}

// projectRegistries reads the project's settings.
func (s *step) projectRegistries() registries {
	found := registries{}
	for _, folder := range s.nodeFolders() {
		s.readRegistries(folder, found)
	}
	return found
}

func (s *step) readRegistries(folder string, found registries) {
	for _, name := range rowOf(settingsTable(), "files", s.Tool) {
		for _, e := range s.entriesIn(s.resolve(folder, name)) {
			if strings.HasSuffix(name, "rc") && e.Value.Text != "" {
				found[e.Key] = e.Value
			}
		}
	}
	set := func(scope string, url *document.Value) {
		if url = cmp.Or(url.Get("url"), url); url.String() != "" {
			found[registryKey(scope)] = url.Snippet()
		}
	}
	switch s.Tool {
	case "pnpm":
		table := s.document(folder, "pnpm-workspace.yaml")
		set("", table.Get("registry"))
		for scope := range table.Get("registries").Members() {
			set(strings.TrimPrefix(scope.Key, "default"), scope)
		}
	case "yarn":
		table := s.document(folder, ".yarnrc.yml")
		set("", table.Get("npmRegistryServer"))
		for scope := range table.Get("npmScopes").Members() {
			set(scope.Key, scope.Get("npmRegistryServer"))
		}
	case "bun":
		table := s.document(folder, "bunfig.toml").Get("install")
		set("", table.Get("registry"))
		for scope := range table.Get("scopes").Members() {
			set(scope.Key, scope)
		}
	}
}
