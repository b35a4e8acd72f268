package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

// setDependenciesApart marks the files of installed dependencies that nothing of the target's leads to.
func (c *collector) setDependenciesApart() {
	if !slices.ContainsFunc(c.Files, (*fact.File).IsDependency) {
		return
	}
	reached := c.reachedDependencies()
	for _, f := range c.Files {
		switch {
		case !f.IsDependency():
		case f.Name() == "package.json" && len(c.hits[f][text.TopicCommand]) > 0:
			f.Recipes = manifest.Scripts(f)
			for i, r := range f.Recipes {
				if !manifest.RunsOnInstall(r.Name) {
					f.Recipes[i].Standing = fact.DependencyDocument
				}
			}
		case reached[f]:
		case f.IsManual(), isPackedTestData(f):
			f.Standing = fact.DependencyDocument
		case f.Language.IsCode():
			f.Standing = fact.IdleDependency
		}
	}
	for _, o := range c.Oddities { // a member with an odd path is not among the files
		if f := o.At.File; f.IsDependency() && isPackedTestData(f) {
			f.Standing = fact.DependencyDocument
		}
	}
}

func isPackedTestData(f *fact.File) bool {
	return f.IsTest() && (f.Kind == fact.Archive || strings.Contains(f.Path, fact.ArchiveSeparator))
}

// reachedDependencies follows references and Python's imports, out of the target's own files and those that Python
// loads as it starts. A JavaScript package's files are not told apart, so they all count as reached.
func (c *collector) reachedDependencies() map[*fact.File]bool {
	references := map[*fact.File][]fact.Reference{}
	for _, r := range c.References {
		if !r.InProse || !r.From.File.IsDependency() {
			references[r.From.File] = append(references[r.From.File], r)
		}
	}
	reached, modules := map[*fact.File]bool{}, map[string][]*fact.File{}
	var queue []*fact.File
	reach := func(files ...*fact.File) {
		for _, f := range files {
			if f != nil && !reached[f] {
				reached[f], queue = true, append(queue, f)
			}
		}
	}
	for _, f := range c.Files {
		if _, inside, ok := strings.Cut(f.Path, "site-packages/"); ok && f.Language == fact.Python {
			stem := strings.TrimSuffix(strings.TrimSuffix(inside, ".py"), "/__init__")
			modules[stem] = append(modules[stem], f)
		}
		isModule := f.Language.IsSource() && !strings.Contains(f.Path, "site-packages/")
		if !f.IsDependency() || isModule || strings.HasSuffix(f.Name(), ".pth") || strings.HasSuffix(f.Name(), "customize.py") {
			reach(f)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		for _, r := range references[f] {
			reach(c.resolve(r))
		}
		if f.Language == fact.JavaScript {
			reach(c.requiredBy(f)...)
		}
		if f.Language != fact.Python && !strings.HasSuffix(f.Name(), ".pth") {
			continue
		}
		for _, stem := range importedModules(f.Text) {
			reach(modules[stem]...)
			reach(c.index.ResolveModule(f, stem, ".py", "/__init__.py"))
		}
	}
	return reached
}

// requiredBy returns the files that a module requires under an ending of their own. Node runs even a manual as code.
func (c *collector) requiredBy(f *fact.File) (files []*fact.File) {
	const longest = 200
	for rest := range strings.SplitSeq(f.Text, "require(") {
		argument, _, _ := strings.Cut(rest[:min(len(rest), longest)], ")")
		if name := strings.Trim(argument, "\"'` "); strings.HasPrefix(name, ".") && !slices.Contains(moduleEndings, path.Ext(name)) {
			files = append(files, c.index.Resolve(f, name))
		}
	}
	return files
}
