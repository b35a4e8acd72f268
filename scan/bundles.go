package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// findBundles adds the bundles that no manifest declares, and works out which
// files lie in one.
func (c *collector) findBundles() {
	c.listTestOnlyDefinitions()
	c.addServers()
	roots := map[string]bool{}
	for _, b := range c.Bundles {
		roots[b.Root] = true
	}
	for _, f := range c.Files {
		// A plugin needs no manifest: its components are found by where they lie.
		isComponent := strings.HasSuffix("/"+f.Path, "/hooks/hooks.json") || strings.HasSuffix("/"+f.Path, "/monitors/monitors.json")
		if isComponent && !roots[path.Dir(f.Dir())] {
			roots[path.Dir(f.Dir())] = true
			c.Bundles = append(c.Bundles, fact.Bundle{Kind: fact.PluginBundle, Root: path.Dir(f.Dir())})
		}
	}
	c.Loose = c.Loose || c.Packaging.Loaded && c.Registry == "" && len(c.Bundles) == 0
	c.noteToolsFromElsewhere()
	c.Owned = map[*fact.File]bool{}
	for _, f := range c.Files {
		c.Owned[f] = c.Whole || underAny(f, roots)
	}
}

// addServers adds a bundle around each file that registers tools and lies in no server.
func (c *collector) addServers() {
	roots, packages := map[string]bool{}, map[string]fact.Package{}
	for _, b := range c.Bundles {
		roots[b.Root] = roots[b.Root] || b.Kind == fact.ServerBundle
	}
	for _, p := range c.Packages {
		if p.Format == fact.LanguageManifest {
			packages[p.At.File.Dir()] = p
		}
	}
	add := func(f *fact.File) {
		if !underAny(f, roots) {
			root := packageRoot(f, packages)
			roots[root.Root] = true
			c.Bundles = append(c.Bundles, root)
		}
	}
	for _, d := range c.Definitions {
		if !d.Unlisted {
			add(d.At.File)
		}
	}
	for _, site := range c.DynamicTools {
		add(site.At.File)
	}
}

// offersTools reports whether the target's code defines anything that is listed.
func (c *collector) offersTools() bool {
	return len(c.DynamicTools) > 0 || slices.ContainsFunc(c.Definitions, func(d fact.Definition) bool { return !d.Unlisted })
}

// noteToolsFromElsewhere keeps a server whose code defines nothing, such as a
// wrapper of a dependency, from passing for one that offers nothing.
func (c *collector) noteToolsFromElsewhere() {
	if c.offersTools() {
		return
	}
	if i := slices.IndexFunc(c.Packages, func(p fact.Package) bool { return p.IsServer }); i >= 0 {
		c.DynamicTools = []fact.Remark{{At: c.Packages[i].At, Text: "by code that is not in the target or was not recognised"}}
	}
}

// underAny reports whether f is one of the roots, or lies in one, or in an
// archive that does.
func underAny(f *fact.File, roots map[string]bool) bool {
	if roots["."] {
		return true
	}
	for end := len(f.Path); end > 0; end = strings.LastIndexByte(f.Path[:end], '/') {
		if roots[f.Path[:end]] {
			return true
		}
	}
	return false
}

// packageRoot returns the server that a file which registers tools belongs to:
// the nearest package above it, or else the whole target.
func packageRoot(f *fact.File, packages map[string]fact.Package) fact.Bundle {
	for dir := f.Dir(); ; dir = path.Dir(dir) {
		if p, ok := packages[dir]; ok || dir == "." {
			return fact.Bundle{Kind: fact.ServerBundle, Root: dir, Name: p.Name.Text, Version: p.Version.Text}
		}
	}
}

// listTestOnlyDefinitions takes a server for real, wherever it lies, if the
// target has no other.
func (c *collector) listTestOnlyDefinitions() {
	if c.offersTools() {
		return
	}
	for i := range c.Definitions {
		c.Definitions[i].Unlisted = c.Definitions[i].At.File.IsDependency()
	}
	for i := range c.Passages {
		c.Passages[i].Inert = false
	}
}
