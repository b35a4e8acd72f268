package scan

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

// A repository holds more than an install brings. A file is set apart only if no
// manifest packs it, nothing that is packed names it, and the user is not told to run it.

//go:embed shipped.txt
var shippedText string

var layouts = sync.OnceValue(func() map[string][]string {
	parsed, globs := table.Parse(shippedText), map[string][]string{}
	for section := range parsed {
		globs[section] = parsed.Words(section)
	}
	return globs
})

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// A project is a folder with a manifest.
type project struct {
	dir      string
	contents fact.Contents
	isPlugin bool
	isServer bool
	// hasGoProgram is set if it has a main package, and so is built from what those import.
	hasGoProgram bool
	// compilesAll is set for a C# server, whose build takes every source file below it.
	compilesAll bool
}

// inside returns a file's path from the project's folder, as its globs take it. An archive's members go with it.
func (p *project) inside(f *fact.File) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(f.Path, p.dir+"/"), fact.ArchiveSeparator)
	return strings.ToLower(name)
}

func (p *project) is(section string, f *fact.File) bool {
	return matchesAny(layouts()[section], p.inside(f))
}

func (p *project) lists(f *fact.File) bool {
	return matchesAny(p.contents.Listed, p.inside(f)) && !matchesAny(p.contents.Excepted, p.inside(f))
}

func (p *project) isCustomary(f *fact.File) bool {
	return (&fact.File{Path: p.inside(f)}).IsTest() || p.is("customary", f) || p.is("housekeeping", f)
}

var mainPackage = text.Lazy(`(?m)^\s*package\s+main\b`)

func (p *project) isGoProgram(f *fact.File) bool {
	return f.Language == fact.Go && !p.isCustomary(f) && mainPackage().MatchString(f.Text)
}

func (p *project) ships(f *fact.File) bool {
	switch {
	case p.is("manifests", f), p.is("launchers", f), p.is("settings", f), p.isPlugin && p.is("components", f):
		return true
	case p.compilesAll && f.Language == fact.CSharp, f.Language == fact.Java && strings.HasPrefix(p.inside(f), "src/main/"):
		return true
	case p.lists(f):
		return !p.is("housekeeping", f) || !slices.Contains(p.contents.Listed, "**")
	case p.hasGoProgram && f.Language == fact.Go:
		return p.isGoProgram(f) || f.Dir() == p.dir && !f.IsTest()
	case p.is("manuals", f):
		return !f.IsTest() && !p.is("housekeeping", f)
	}
	// What was not read may be a folder of the source, or a link to one.
	return !p.isCustomary(f) && !isDocument(f) && (f.Kind == fact.Unread || matchesAny(p.contents.Sources, p.inside(f)))
}

// projects holds them by their folders.
type projects map[string]*project

// around returns those that hold a file, nearest first.
func (all projects) around(f *fact.File) (found []*project) {
	for dir := f.Dir(); ; dir = path.Dir(dir) {
		if p := all[dir]; p != nil {
			found = append(found, p)
		}
		if dir == "." {
			return found
		}
	}
}

// setApart gives each file its standing.
func (c *collector) setApart() {
	c.setDependenciesApart()
	if c.Whole || c.Loose {
		return
	}
	all := c.findProjects()
	if all == nil {
		return
	}
	skills, loaded := c.loadedByClients()
	for _, f := range c.Files {
		around := all.around(f)
		switch {
		case f.IsDependency(), underAny(f, skills), slices.ContainsFunc(around, func(p *project) bool { return p.ships(f) }):
		case f.Audience == fact.ForAgent && isDocument(f), underAny(f, loaded):
			f.Standing = fact.LoadedInClone
		case isDocument(f) || around[0].is("idle", f):
			f.Standing = fact.Idle
		default:
			f.Standing = fact.ForContributors
		}
	}
	c.followUses(all)
}

func isServerOrPlugin(b fact.Bundle) bool {
	return b.Kind == fact.ServerBundle || b.Kind == fact.PluginBundle
}

// findProjects returns nil unless one is a server or a plugin: nothing else says what is meant to be installed.
func (c *collector) findProjects() projects {
	if !slices.ContainsFunc(c.Bundles, isServerOrPlugin) {
		return nil
	}
	all := projects{}
	for _, f := range c.Files {
		for _, dir := range []string{f.Dir(), path.Dir(f.Dir())} {
			if p := (&project{dir: dir}); all[dir] == nil && !f.IsDependency() && p.is("manifests", f) {
				all[dir] = p
			}
		}
	}
	isInstallable := false
	for _, b := range c.Bundles {
		if p := all[b.Root]; p != nil && isServerOrPlugin(b) {
			isInstallable, p.isPlugin, p.isServer = true, p.isPlugin || b.Kind == fact.PluginBundle, p.isServer || b.Kind == fact.ServerBundle
		}
	}
	if !isInstallable {
		return nil
	}
	if all["."] == nil {
		all["."] = &project{dir: "."}
	}
	c.fillProjects(all)
	c.dropSideProjects(all)
	return all
}

// fillProjects gives each what its manifests list. One whose lists hold no code may be built from anything.
func (c *collector) fillProjects(all projects) {
	for _, own := range c.Packages {
		if p := all[own.At.File.Dir()]; p != nil {
			p.contents.Listed = append(p.contents.Listed, own.Contents.Listed...)
			p.contents.Excepted = append(p.contents.Excepted, own.Contents.Excepted...)
			p.contents.Sources = append(p.contents.Sources, own.Contents.Sources...)
		}
	}
	hasCode := map[*project]bool{}
	for _, f := range c.Files {
		if f.IsDependency() {
			continue
		}
		p := all.around(f)[0]
		p.hasGoProgram = p.hasGoProgram || p.isGoProgram(f)
		hasCode[p] = hasCode[p] || f.Language.IsSource() && p.ships(f)
		switch name := p.inside(f); {
		case name == ".npmignore" && slices.Contains(p.contents.Listed, "**") && !strings.Contains(f.Text, "!"):
			for line := range strings.Lines(f.Text) {
				if line = strings.TrimSpace(line); line != "" {
					p.contents.Excepted = append(p.contents.Excepted, manifest.Globs(line)...)
				}
			}
			p.contents.Sources = append(p.contents.Sources, "**")
		case matchesAny(layouts()["unlisted"], name):
			p.compilesAll = p.compilesAll || p.isServer && path.Ext(name) == ".csproj" && !text.ContainsAny(f.Text, "Compile Remove", "DefaultItemExcludes")
			p.contents.Sources = append(p.contents.Sources, "**")
		}
	}
	for _, p := range all {
		if !hasCode[p] {
			p.contents.Sources = []string{"**"}
		}
	}
}

// dropSideProjects forgets the manifests of an outer server's or plugin's examples, tests and web site.
func (c *collector) dropSideProjects(all projects) {
	installable, marketed := map[string]bool{}, map[string]bool{}
	for _, b := range c.Bundles {
		installable[b.Root] = installable[b.Root] || isServerOrPlugin(b)
		marketed[b.Root] = marketed[b.Root] || b.Kind == fact.PluginBundle
	}
	for _, dir := range slices.Sorted(maps.Keys(all)) {
		file := &fact.File{Path: dir + "/manifest"}
		isAside := func(outer *project) bool {
			return outer.dir != dir && installable[outer.dir] && outer.isCustomary(file) && !outer.lists(file)
		}
		if dir != "." && !marketed[dir] && slices.ContainsFunc(all.around(file), isAside) {
			delete(all, dir)
		}
	}
}

// loadedByClients returns the roots of the skills that are there to be installed, and of what a client
// loads in a clone: the skills in its own hidden folder, its configs, and whatever declares a hook.
func (c *collector) loadedByClients() (skills, loaded map[string]bool) {
	skills, loaded = map[string]bool{}, map[string]bool{}
	for _, b := range c.Bundles {
		switch isHidden := strings.Contains("/"+b.Root, "/.") && b.Root != "."; {
		case b.Kind == fact.SkillBundle && !isHidden:
			skills[b.Root] = true
		case b.Kind == fact.SkillBundle, b.Kind == fact.ConfigBundle:
			loaded[b.Root] = true
		}
	}
	for _, h := range c.Hooks {
		loaded[h.Command.At.File.Path] = true
	}
	for _, s := range c.Settings {
		loaded[s.At.File.Path] = true
	}
	return skills, loaded
}
