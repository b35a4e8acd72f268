// Package gitrepo fetches one commit of a git repository and serves its tree as
// an fs.FS. Nothing is checked out, so no hook or filter runs, and no attribute
// can hide a file.
package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Options bound a fetch. The zero value is usable.
type Options struct {
	// CacheDir holds the temporary repository. Empty means the system's temporary folder.
	CacheDir string
	// MaxBytes caps what is fetched, as compressed. Zero means 2 GiB.
	MaxBytes int64
	// Timeout caps the whole of Open. Zero means five minutes.
	Timeout time.Duration
	// Offline refuses every address but file://.
	Offline bool
	// Environ is the user's environment, through which git finds its
	// credentials and proxies. Nil means that of this process.
	Environ []string
}

// A Checkout is the tree of one commit, or of a folder in it.
type Checkout struct {
	// FS implements fs.ReadLinkFS, and is safe for concurrent use until Close.
	FS     fs.FS
	Commit string
	// Submodules and LFSPointers are the paths in FS whose real content was
	// not fetched. A submodule shows as an empty folder.
	Submodules, LFSPointers []string
	// Reencoded are the files that a clone would write with other bytes than FS
	// serves, because of a working-tree-encoding attribute.
	Reencoded []string

	dir     string
	objects *objectStore
}

// Open fetches the commit that a names. The caller must close the Checkout.
func Open(ctx context.Context, a Address, options Options) (*Checkout, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	if options.Offline && a.scheme() != "file" {
		return nil, fmt.Errorf("%q needs the network, since repositories are not cached; drop --offline or scan a clone", a)
	}
	timeout := cmp.Or(options.Timeout, 5*time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("git did not finish within %v", timeout))
	defer cancel()
	c := &Checkout{}
	if err := c.open(ctx, a, options); err != nil {
		return nil, errors.Join(fmt.Errorf("fetching %q: %w", a, err), c.Close())
	}
	return c, nil
}

func (c *Checkout) open(ctx context.Context, a Address, options Options) (err error) {
	if c.dir, err = makeTempDir(options.CacheDir); err != nil {
		return err
	}
	maxBytes := cmp.Or(options.MaxBytes, 2<<30)
	g := newGit(c.dir, options.Environ, a.scheme(), maxBytes)
	want, err := resolve(ctx, g, a)
	if err != nil {
		return err
	}
	if c.Commit, err = fetch(ctx, g, a.URL, want, maxBytes); err != nil {
		return err
	}
	root, err := listTree(ctx, g, c.Commit)
	if err != nil {
		return err
	}
	if c.objects, err = openObjectStore(ctx, g); err != nil {
		return err
	}
	folder, err := (&treeFS{root, c.objects}).folder(want.subfolder)
	if err != nil {
		return err
	}
	if c.Reencoded, err = findReencoded(ctx, g, c.Commit, root, folder); err != nil {
		return err
	}
	// From here on, no link can leave the folder.
	folder.parent = nil
	c.FS = &treeFS{folder, c.objects}
	return c.findUnfetched(ctx, folder)
}

// Close ends git and removes the temporary repository.
func (c *Checkout) Close() error {
	if c.objects != nil {
		c.objects.close()
	}
	return os.RemoveAll(c.dir)
}

// makeTempDir returns an absolute path, since git runs inside the folder.
func makeTempDir(parent string) (string, error) {
	parent, err := filepath.Abs(cmp.Or(parent, os.TempDir()))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "git-")
}
