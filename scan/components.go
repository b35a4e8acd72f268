package scan

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
)

// readComponents reads the files that plugins and configs name as parts of themselves.
func (c *collector) readComponents() {
	c.singleOutNamedFiles()
	if c.Commands {
		c.Bundles = append(c.Bundles, fact.Bundle{Kind: fact.SkillBundle, Root: "."})
		c.loadComponents(c.documentsUnder(""))
		for _, f := range c.Files {
			c.Add(guarded(f.Whole(), func() *fact.Facts { return manifest.ReadCommand(f) }))
		}
	}
	for i := 0; i < len(c.References); i++ { //nolint:intrange // a part may name more
		r := c.References[i]
		if !r.Configures {
			continue
		}
		files := c.componentFiles(r)
		if len(files) == 0 && strings.Contains(r.Path, "://") || fact.Leaves(r.From.File.Dir(), r.Path) {
			c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.UnparseableManifest, At: r.From, Reason: "it includes a file from outside the target"})
		}
		c.loadComponents(files)
	}
	for _, p := range c.Packages {
		if !p.Bundles {
			continue
		}
		for _, f := range c.filesUnder(path.Join(p.At.File.Dir(), "node_modules") + "/") {
			if holder := path.Dir(f.Dir()); f.Name() == "package.json" && (path.Base(holder) == "node_modules" || path.Base(holder)[0] == '@') {
				c.Add(guarded(f.Whole(), func() *fact.Facts { return manifest.ReadBundled(f) }))
			}
		}
	}
}

func (c *collector) loadComponents(files []*fact.File) {
	for _, f := range files {
		if !c.loaded[f] {
			c.loaded[f] = true
			c.Add(guarded(f.Whole(), func() *fact.Facts { return manifest.ReadComponent(f) }))
		}
	}
}

// singleOutNamedFiles marks each skill, what it names by its exact path, and what
// that names or holds in turn. Such a file is the skill's own, in whatever folder it lies.
func (c *collector) singleOutNamedFiles() {
	named := map[*fact.File][]*fact.File{}
	for _, r := range c.References {
		from := r.From.File
		if to := c.index.Resolve(from, r.Path); r.InProse && to != nil && (to.Path == path.Join(from.Dir(), r.Path) || strings.HasSuffix(path.Join("/", r.Path), "/"+to.Path)) {
			named[from] = append(named[from], to)
		}
	}
	queue := slices.DeleteFunc(slices.Clone(c.Files), func(f *fact.File) bool { return !manifest.IsSkill(f) || f.IsDependency() })
	for ; len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !f.SingledOut {
			f.SingledOut = true
			queue = append(append(queue, named[f]...), c.filesUnder(f.Path+fact.ArchiveSeparator)...)
		}
	}
}

// componentFiles returns the file that a reference names, or the Markdown in
// its folder. A plugin's paths start above the folder of its manifest.
func (c *collector) componentFiles(r fact.Reference) []*fact.File {
	if f := c.index.Resolve(r.From.File, r.Path); f != nil {
		return []*fact.File{f}
	}
	return c.documentsUnder(path.Join(path.Dir(r.From.File.Dir()), r.Path) + "/")
}

func (c *collector) documentsUnder(folder string) []*fact.File {
	return slices.DeleteFunc(slices.Clone(c.filesUnder(folder)), func(f *fact.File) bool { return f.Language != fact.Markdown })
}

// filesUnder returns the files whose paths open with prefix.
func (c *collector) filesUnder(prefix string) []*fact.File {
	rest := c.Files[sort.Search(len(c.Files), func(i int) bool { return c.Files[i].Path >= prefix }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Path, prefix) })]
}
