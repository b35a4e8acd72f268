package planner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/lockfile"
	"github.com/vetgate/vetgate/scan/format/packages"
)

// reinstallNode reads an install of the project in the working folder, and the scripts that it sets off.
func (s *step) reinstallNode(updates bool) {
	folder := cmp.Or(s.nearest(s.folder, slices.Concat([]string{"package.json"}, listedFor("lockfiles", s.Tool))...), s.folder)
	s.folder = cmp.Or(s.workspaceOf(folder), folder)
	s.nodeProject(s.folder, updates)
	s.runInstallScripts(s.folder)
}

// runInstallScripts follows what an install runs in a project of this machine, and in its workspaces.
func (s *step) runInstallScripts(root string) {
	if s.Has("no-scripts") || s.call == nil {
		return
	}
	for _, folder := range append([]string{root}, s.members(root)...) {
		for _, name := range lists().Words("install-scripts") {
			s.runScript(folder, name, nil)
		}
	}
}

// rebuildNode takes the packages whose install scripts would run for installs, since
// they may have come in with --ignore-scripts. With none named, it goes by the project's dependencies.
func (s *step) rebuildNode() {
	names := textsOf(s.Operands)
	if len(names) == 0 {
		for _, dependency := range s.nodeDependencies(s.nearestDocument("package.json")) {
			names = append(names, dependency.Key)
		}
	}
	for _, word := range names {
		name := parseSpec(fact.NPM, word).Name
		folder := path.Join(s.nearest(s.folder, path.Join("node_modules", name)), "node_modules", name)
		installed := s.document(folder, "package.json")
		// A workspace is only linked in.
		if installed.Get("scripts").First("preinstall", "install", "postinstall") != nil && strings.Contains(s.realPath(folder), "/node_modules/") {
			s.request(fact.NPM, fact.Snippet{Text: name + "@" + installed.Get("version").String(), At: s.at})
		}
	}
}

// restOfNodeProject reads what else is installed when a package is added: all that the project lacks.
func (s *step) restOfNodeProject() {
	if root := s.nodeRoot(); s.Tool != "deno" && !s.isGlobal() && s.exists(s.resolve(root, "package.json")) {
		s.isIncidental = true
		s.nodeProject(root, s.exists(path.Join(root, "node_modules")) && !s.mayBeRemoved(path.Join(root, "node_modules")))
		if !s.Has("no-scripts") {
			s.runScript(root, "dependencies", nil)
		}
	}
}

// nodeProject adds a project's lockfile, and what it and its workspaces depend on beyond that.
func (s *step) nodeProject(root string, ignoresLock bool) {
	var held lockfile.Lockfile
	if !ignoresLock {
		held = s.lockfileIn(root)
	}
	if file := s.resolve(root, "package.json"); held.File == nil && !s.exists(file) {
		s.need(file, "the project's package.json", maxFileBytes)
		return
	}
	folders := append([]string{root}, s.members(root)...)
	manifests, own := make([]*document.Value, len(folders)), map[string]bool{}
	for i, folder := range folders {
		manifests[i] = s.document(folder, "package.json")
		s.relyOn(s.resolve(folder, "package.json"))
		own[manifests[i].Get("name").String()] = i > 0
		s.visited[projectKey(fact.NPM, folder, nil)] = true
	}
	if s.Tool == "pnpm" && s.exists(path.Join(root, ".pnpmfile.cjs")) && (!held.IsRead() || s.isIncidental) {
		s.unresolved(s.at, "the project's .pnpmfile.cjs may change what any package depends on")
	}
	if manager := manifests[0].Get("packageManager"); strings.Contains(manager.String(), ":") {
		s.unresolved(manager.At, "the project's package manager is fetched from a URL")
	}
	catalogs := s.document(root, "pnpm-workspace.yaml")
	defer func(outer string) { s.folder = outer }(s.folder)
	for i, manifest := range manifests {
		s.folder = folders[i]
		dependencies := s.nodeDependencies(manifest)
		if i == 0 {
			dependencies = append(dependencies, s.nodeOverrides(root)...)
		}
		for _, dependency := range dependencies {
			wanted := dependency.Text
			if catalog, ok := strings.CutPrefix(wanted, "catalog:"); ok {
				wanted = cmp.Or(catalogs.Get("catalogs", catalog, dependency.Key), catalogs.Get("catalog", dependency.Key)).String()
			}
			sp := parseSpec(fact.NPM, dependency.Key+"@"+wanted)
			s.provide(dependency.Key)
			isLocked := held.Holds(dependency.Key, sp.Requirement) && (dependency.At.File == nil || held.Resolves(strings.TrimPrefix(s.folder+"/", root+"/"), dependency.Key, wanted))
			isThere := s.isIncidental && (s.visited["added "+dependency.Key] || s.isInPlace(root, dependency.Key, sp))
			if !own[dependency.Key] && !isLocked && !isThere {
				s.addSpec(fact.NPM, sp, dependency.KeyAt, fact.Installed)
			}
		}
	}
}

// nodeDependencies lists the direct dependencies that the tool would install.
func (s *step) nodeDependencies(manifest *document.Value) []*document.Value {
	var all []*document.Value
	for _, group := range []string{"dependencies", "optionalDependencies", "devDependencies"} {
		all = slices.AppendSeq(all, manifest.Get(group).Members())
	}
	for peer := range manifest.Get("peerDependencies").Members() {
		isOptional := manifest.Get("peerDependenciesMeta", peer.Key, "optional").String() == "true"
		if s.Tool != "yarn" && !isOptional && manifest.Get("devDependencies", peer.Key) == nil {
			all = append(all, peer)
		}
	}
	return all
}

// isInPlace reports whether the project's node_modules has a version that suits a dependency.
func (s *step) isInPlace(root, key string, wanted spec) bool {
	const mostChecked = 500 // each is a file to read
	manifest := "node_modules/" + key + "/package.json"
	for _, folder := range []string{s.folder, root} {
		if file := s.resolve(folder, manifest); s.exists(file) && !s.mayBeRemoved(file) {
			return len(s.files) > mostChecked || packages.Suits(wanted.Requirement, s.document(folder, manifest).Get("version").String())
		}
	}
	return false
}
