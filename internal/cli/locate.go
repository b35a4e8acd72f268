package cli

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
)

// A locator remembers where the latest target lies, since all of a target's
// evidence is located in a row.
type locator struct{ source, base string }

// locate names a real file from the repository's root, which is the only kind
// of place that code scanning shows. It gives "" for a target that is not on disk.
func (l *locator) locate(source, file string) string {
	info, err := os.Stat(source)
	if err != nil {
		return ""
	}
	if l.source != source {
		l.source, l.base = source, fromRepositoryRoot(source)
	}
	if !info.IsDir() {
		return l.base
	}
	file, _, _ = strings.Cut(file, fact.ArchiveSeparator)
	if info, err := os.Lstat(filepath.Join(source, file)); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(filepath.Join(source, file))
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				return path.Join(l.base, file, entry.Name())
			}
		}
	}
	return path.Join(l.base, file)
}

// fromRepositoryRoot falls back on the working folder where there is no repository.
func fromRepositoryRoot(source string) string {
	target, root := realpath.Of(source), realpath.Of(".")
	if folders := realpath.UpToRepository(target); len(folders) > 0 {
		root = folders[len(folders)-1]
	}
	if relative, err := filepath.Rel(root, target); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return filepath.Base(target)
	}
	return "."
}
