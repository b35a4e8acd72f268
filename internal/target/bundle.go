package target

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/walk"
)

// A Folder is one of a tree's, with its entries.
type Folder struct {
	Tree    fs.FS
	Path    string
	Entries []fs.DirEntry
}

// ReadFolder lists a folder.
func ReadFolder(tree fs.FS, dir string) (Folder, error) {
	entries, err := fs.ReadDir(tree, dir)
	return Folder{tree, dir, entries}, err
}

var pluginManifests = sync.OnceValue(func() []string { return clients.All().Words("manifests") })

// IsBundle reports whether the folder is a skill or a plugin, which own all that is under them.
func (f Folder) IsBundle() bool {
	holds := func(entry fs.DirEntry, name string) bool {
		_, err := fs.Lstat(f.Tree, path.Join(f.Path, entry.Name(), name))
		return err == nil
	}
	return slices.ContainsFunc(f.Entries, func(entry fs.DirEntry) bool {
		name := strings.ToLower(entry.Name())
		if !entry.IsDir() {
			return name == "skill.md" || name == "plugin.json" && !f.IsHidden() || slices.Contains(pluginManifests(), "**/"+name)
		}
		if name == "hooks" && f.Path != "." {
			return holds(entry, "hooks.json")
		}
		return strings.HasPrefix(name, ".") && strings.HasSuffix(name, "-plugin") && holds(entry, "plugin.json") && (f.Path != "." || !holds(entry, "marketplace.json"))
	})
}

// IsHidden reports whether the folder's name starts with a dot, as the root's does.
func (f Folder) IsHidden() bool { return strings.HasPrefix(path.Base(f.Path), ".") }

// HasManifest reports whether a file in the folder decides what is installed or run. A marketplace's belongs to the root above it.
func (f Folder) HasManifest() bool {
	return slices.ContainsFunc(f.Entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && entry.Name() != "marketplace.json" && manifest.IsManifest(&fact.File{Path: path.Join(f.Path, entry.Name())})
	})
}

// bundleOf returns what would be installed with a file: the nearest skill or plugin around
// it, else the file if it is installed alone, else the nearest package, else the whole tree.
func bundleOf(tree fs.FS, file string) string {
	nearest := "."
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		folder, _ := ReadFolder(tree, dir)
		if folder.IsBundle() {
			return dir
		}
		if nearest == "." && !folder.IsHidden() && folder.HasManifest() {
			nearest = dir
		}
	}
	if IsStandalone(file) || walk.HasArchiveEnding(file) {
		return file
	}
	return nearest
}
