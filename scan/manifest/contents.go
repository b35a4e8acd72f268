package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// npmContents follows npm: "files", and the entry points whatever that says. With no
// list, a package that is published holds everything. What it is built from cannot be
// told without running the build, so any of its source may be.
func npmContents(root *document.Value) fact.Contents {
	var c fact.Contents
	for _, entry := range root.Get("files").Strings() {
		if excepted, ok := strings.CutPrefix(entry, "!"); ok {
			c.Excepted = append(c.Excepted, Globs(excepted)...)
		} else {
			c.Listed = append(c.Listed, Globs(entry)...)
		}
	}
	switch {
	case root.Get("files") != nil:
		c.Sources = formats().Words("npm-sources")
	case root.Get("private").String() == "true":
		c.Sources = []string{"**"}
	default:
		c.Listed = []string{"**"}
	}
	return c
}

// npmEntryPoints returns every file that the package offers to run or import.
func npmEntryPoints(root *document.Value) (files []string) {
	for _, key := range []string{"bin", "main", "module", "exports", "imports", "directories.bin"} {
		for _, v := range root.Select(key) {
			v.Walk(func(v *document.Value) {
				if v.String() != "" {
					files = append(files, v.Text)
				}
			})
		}
	}
	return files
}

// pythonContents reads what each build backend is told to pack, and adds the places where they all look untold.
func pythonContents(root *document.Value, name string) fact.Contents {
	module := strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
	c := fact.Contents{Listed: []string{module + "/**", "src/" + module + "/**"}, Sources: []string{"src/**", "*.py"}}
	for _, key := range formats().Words("python-contents") {
		for _, v := range root.Select(key) {
			v.Walk(func(v *document.Value) {
				if v.String() == "" {
					return
				}
				c.Listed = slices.Concat(c.Listed, Globs(v.Text), Globs(strings.ReplaceAll(v.Text, ".", "/")), Globs(v.Text+".py"))
				if strings.HasSuffix(key, "force-include") {
					c.Listed = append(c.Listed, Globs(v.Key)...)
				}
			})
		}
	}
	for _, listed := range root.Get("tool", "setuptools", "packages").Strings() {
		c.Listed = append(c.Listed, Globs(strings.ReplaceAll(listed, ".", "/"))...)
	}
	for _, entry := range slices.Concat(root.Select("project.scripts.*"), root.Select("project.gui-scripts.*"), root.Select("project.entry-points.*.*"), root.Select("tool.poetry.scripts.*")) {
		top, _, _ := strings.Cut(strings.TrimSuffix(moduleFile(entry.Text, entry.At).Text, ".py"), "/")
		c.Listed = slices.Concat(c.Listed, Globs(top+".py"), Globs("src/"+top), Globs(cmp.Or(top, module)))
	}
	if find := root.Get("tool", "setuptools", "packages", "find"); find != nil && find.Get("include") == nil {
		for _, where := range cmp.Or(find.Get("where"), &document.Value{Text: "."}).Strings() {
			c.Listed = append(c.Listed, path.Join(where, "**/*.py"))
		}
		for _, excluded := range find.Get("exclude").Strings() {
			c.Excepted = append(c.Excepted, Globs(excluded)...)
		}
	}
	return c
}

// Globs returns those for an entry of a list of files, which may name a file or a folder.
func Globs(entry string) []string {
	entry = strings.ToLower(strings.TrimPrefix(path.Clean("/"+entry), "/"))
	if entry == "" {
		return []string{"**"}
	}
	return []string{entry, entry + "/**"}
}
