package planner

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// registries are one source's settings, by npm's keys: "registry" and "@scope:registry".
type registries map[string]fact.Snippet

// nodeRegistries gives the step's packages the registry that the command or the project names.
// A setting for a package's scope beats any general one, wherever each is made.
func (s *step) nodeRegistries() {
	project := sync.OnceValue(s.projectRegistries)
	s.settle(func(name string) ([]fact.Snippet, bool) {
		for _, key := range []string{settings.RegistryKey(packages.Scope(name)), "registry"} {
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
		if scope, ok := strings.CutSuffix(key, "registry"); ok && key == settings.RegistryKey(strings.TrimSuffix(scope, ":")) {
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

// nodeSettingsFiles lists the project's files of settings, weakest first. yarn also reads those above the project.
func (s *step) nodeSettingsFiles() (files []string) {
	for folder := range upFrom(s.nodeRoot()) {
		if folder == s.home() || files != nil && s.Tool != "yarn" {
			break
		}
		for i, name := range listedFor("settings-files", s.Tool) {
			files = slices.Insert(files, i, s.resolve(folder, name))
		}
	}
	return files
}

// projectRegistries reads the project's settings.
func (s *step) projectRegistries() registries {
	found := registries{}
	for _, file := range s.nodeSettingsFiles() {
		entries := s.entriesIn(file)
		if folder, name := path.Split(file); !strings.HasSuffix(name, "rc") {
			entries = settings.Registries(name, s.document(folder, name))
		}
		for _, e := range entries {
			if e.Value.Text != "" {
				found[e.Key] = e.Value
			}
		}
	}
	return found
}
