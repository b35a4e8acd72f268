package reporters

import (
	"cmp"
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// locateAsWritten stands in for a nil [Options.Locate].
func locateAsWritten(source, within string) string {
	if packageOf(source).Name != "" || strings.Contains(source, "://") {
		return ""
	}
	file, _, _ := strings.Cut(joinPath(source, within), "!/")
	return path.Clean(file)
}

// A locator ties one target's evidence to files in the repository.
type locator struct {
	source string
	locate func(source, path string) string
	// named is the line that brings in a target which is no file in the repository.
	named *place
}

// A place is a file in the repository and a region of it.
type place struct {
	file   string
	region finding.Evidence
	// exact is false if the file only holds or names the evidence, or is not
	// in the repository at all. The message must then say where the evidence is.
	exact bool
}

func (l locator) place(e finding.Evidence) place {
	file := l.locate(l.source, e.Path)
	if e.Source != "" && e.Source != l.source {
		file = l.locate(e.Source, e.Path)
	}
	switch {
	case file == "" && l.named != nil:
		return *l.named
	case file == "":
		return place{file: cmp.Or(e.Path, "."), region: e}
	case e.Path == "." || strings.HasSuffix("/"+file, "/"+e.Path):
		return place{file: file, region: e, exact: true}
	}
	return place{file: file}
}

// forPart is the locator of one of parent's parts, where l is parent's.
func (l locator) forPart(parent *finding.Report, part finding.Target) locator {
	files := locator{source: part.Source, locate: l.locate, named: l.named}
	if i := dependencyOf(parent.Inventory.Dependencies, part); i >= 0 {
		d := parent.Inventory.Dependencies[i]
		named := l.place(finding.Evidence{Path: d.Path, Line: d.Line})
		named.exact = false
		files.named = &named
	}
	return files
}
