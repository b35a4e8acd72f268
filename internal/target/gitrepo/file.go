package gitrepo

import (
	"io"
	"io/fs"
	"path"
)

// A file is an open file or folder. Its content is not touched until it is read.
type file struct {
	node    *node
	path    string
	objects *objectStore
	content io.ReadCloser
	listed  int
}

// renamed is a node under the name by which it was reached, which may be a link's.
type renamed struct {
	*node
	as string
}

func (r renamed) Name() string { return r.as }

func (f *file) Stat() (fs.FileInfo, error) { return renamed{f.node, path.Base(f.path)}, nil }

func (f *file) Read(p []byte) (int, error) {
	if f.node.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.path, Err: fs.ErrInvalid}
	}
	if f.content == nil {
		content, err := f.objects.open(f.node)
		if err != nil {
			return 0, &fs.PathError{Op: "read", Path: f.path, Err: err}
		}
		f.content = content
	}
	return f.content.Read(p)
}

func (f *file) ReadDir(count int) ([]fs.DirEntry, error) {
	rest := f.node.children[f.listed:]
	switch {
	case !f.node.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.path, Err: fs.ErrInvalid}
	case count > 0 && len(rest) == 0:
		return nil, io.EOF
	case count > 0:
		rest = rest[:min(count, len(rest))]
	}
	f.listed += len(rest)
	entries := make([]fs.DirEntry, len(rest))
	for i, n := range rest {
		entries[i] = fs.FileInfoToDirEntry(n)
	}
	return entries, nil
}

func (f *file) Close() error {
	if f.content == nil {
		return nil
	}
	return f.content.Close()
}
