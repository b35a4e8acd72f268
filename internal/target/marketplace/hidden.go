package marketplace

import (
	"io/fs"
	"path"
	"slices"
)

// without is a tree whose listings leave out some paths.
type without struct {
	fs.ReadLinkFS
	hidden map[string]bool
}

// Hide returns a tree that does not list some paths.
func Hide(tree fs.FS, paths []string) fs.FS {
	links, ok := tree.(fs.ReadLinkFS)
	if !ok || len(paths) == 0 {
		return tree
	}
	w := without{links, make(map[string]bool, len(paths))}
	for _, p := range paths {
		w.hidden[p] = true
	}
	return w
}

// Stat spares a pipe from being opened to learn what it is.
func (w without) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.ReadLinkFS, name) }

func (w without) Open(name string) (fs.File, error) {
	file, err := w.ReadLinkFS.Open(name)
	if dir, ok := file.(fs.ReadDirFile); ok {
		return listing{dir, name, w.hidden}, err
	}
	return file, err
}

type listing struct {
	fs.ReadDirFile
	dir    string
	hidden map[string]bool
}

func (l listing) ReadDir(n int) ([]fs.DirEntry, error) {
	for {
		entries, err := l.ReadDirFile.ReadDir(n)
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return l.hidden[path.Join(l.dir, entry.Name())] })
		if len(entries) > 0 || err != nil || n <= 0 {
			return entries, err
		}
	}
}
