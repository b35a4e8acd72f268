package gitrepo

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// maxLinks is how many links one path may pass through, as on Linux.
const maxLinks = 40

var (
	errEscapes  = errors.New("a link leads out of the target")
	errLoop     = errors.New("too many levels of links")
	errLongLink = errors.New("the link's destination is too long")
)

// A treeFS serves a tree from the object store. No link leads above its root.
type treeFS struct {
	root    *node
	objects *objectStore
}

var (
	_ fs.ReadLinkFS = (*treeFS)(nil)
	_ fs.StatFS     = (*treeFS)(nil)
)

func (t *treeFS) Open(name string) (fs.File, error) {
	n, err := t.find("open", name, true)
	if err != nil {
		return nil, err
	}
	return &file{node: n, path: name, objects: t.objects}, nil
}

func (t *treeFS) Stat(name string) (fs.FileInfo, error)  { return t.stat("stat", name, true) }
func (t *treeFS) Lstat(name string) (fs.FileInfo, error) { return t.stat("lstat", name, false) }

func (t *treeFS) stat(op, name string, follow bool) (fs.FileInfo, error) {
	n, err := t.find(op, name, follow)
	if err != nil {
		return nil, err
	}
	return renamed{n, path.Base(name)}, nil
}

func (t *treeFS) ReadLink(name string) (string, error) {
	n, err := t.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	destination, err := t.destination(n)
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return destination, nil
}

func (t *treeFS) destination(link *node) (string, error) {
	switch {
	case link.mode&fs.ModeSymlink == 0:
		return "", fs.ErrInvalid
	case link.size > maxPathBytes:
		return "", errLongLink
	}
	content, err := t.objects.read(link)
	// A checkout ends the destination at the first NUL, as C does.
	destination, _, _ := strings.Cut(string(content), "\x00")
	return destination, err
}

func (t *treeFS) find(op, name string, follow bool) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	n, err := t.descend(strings.Split(name, "/"), follow)
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return n, nil
}

// descend takes one part at a time, as a kernel does: cleaning the path first
// would misjudge a ".." that follows a link. A link in the last part is
// followed only if follow is set.
func (t *treeFS) descend(parts []string, follow bool) (*node, error) {
	at, links := t.root, 0
	for len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		switch {
		case !at.IsDir():
			return nil, fs.ErrNotExist
		case part == "" || part == ".":
			continue
		case part == "..":
			if at == t.root {
				return nil, errEscapes
			}
			at = at.parent
			continue
		}
		if at = at.child(part); at == nil {
			return nil, fs.ErrNotExist
		}
		if at.mode&fs.ModeSymlink == 0 || len(parts) == 0 && !follow {
			continue
		}
		links++
		if links > maxLinks {
			return nil, errLoop
		}
		destination, err := t.destination(at)
		if err != nil {
			return nil, err
		}
		if path.IsAbs(destination) {
			return nil, errEscapes
		}
		at, parts = at.parent, append(strings.Split(destination, "/"), parts...)
	}
	return at, nil
}

// part finds the folder or the file that an address names.
func (t *treeFS) part(name string) (*node, error) {
	n, err := t.descend(strings.Split(name, "/"), true)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, notFound("the commit has no folder or file %q", name)
	case err != nil:
		return nil, fmt.Errorf("subfolder %q: %w", name, err)
	case n.submodule:
		return nil, fmt.Errorf("%q is a submodule; scan its own repository", name)
	}
	return n, nil
}
