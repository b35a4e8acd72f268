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
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/sys/reach"
)

// Options bound a fetch. The zero value is usable.
type Options struct {
	// CacheDir holds the temporary repository. Empty means the system's temporary folder.
	CacheDir string
	// KeepIn, if set, is a folder that keeps each commit, so that it is fetched only once.
	KeepIn string
	// MaxBytes caps what is fetched, as compressed. Zero means 2 GiB.
	MaxBytes int64
	// Timeout caps the whole of Open or Fetch. Zero means five minutes.
	Timeout time.Duration
	// Offline refuses every address but file://, and a commit that is kept.
	Offline bool
	// Reach is set for an address that a stranger wrote.
	Reach *reach.Limit
	// Environ is the user's environment, through which git finds its
	// credentials and proxies. Nil means that of this process.
	Environ []string
}

func (o Options) maxBytes() int64 { return cmp.Or(o.MaxBytes, 2<<30) }

// bound checks an address, and does work on it within the time limit.
func (o Options) bound(ctx context.Context, a Address, work func(context.Context) error) error {
	if err := a.check(); err != nil {
		return err
	}
	timeout := cmp.Or(o.Timeout, 5*time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("git did not finish within %v", timeout))
	defer cancel()
	if err := work(ctx); err != nil {
		return fmt.Errorf("fetching %q: %w", a, err)
	}
	return nil
}

// ErrNotFound means that there is no such repository, ref or folder.
var ErrNotFound = errors.New("not found")

type absence string

func (a absence) Error() string      { return string(a) }
func (absence) Is(target error) bool { return target == ErrNotFound }

func notFound(format string, args ...any) error { return absence(fmt.Sprintf(format, args...)) }

// A Checkout is one commit. Its Part is what its address names.
type Checkout struct {
	Part
	Commit string
	// Address has the ref and the subfolder apart, even if it was a page's.
	Address Address

	tree        treeFS
	isReencoded map[*node]bool
	// scratch is removed with it.
	scratch string
}

// A Part is a folder of a commit, or one file.
type Part struct {
	// FS implements fs.ReadLinkFS, and is safe for concurrent use until Close.
	FS fs.FS
	// File is set for one file, and is its name in FS.
	File string
	// Submodules and LFSPointers are the paths in FS whose real content was
	// not fetched. A submodule shows as an empty folder.
	Submodules, LFSPointers []string
	// Reencoded are the files that a clone would write with other bytes than FS
	// serves, because of a working-tree-encoding attribute.
	Reencoded []string
}

// Open fetches the commit that a names. The caller must close the Checkout.
func Open(ctx context.Context, a Address, options Options) (*Checkout, error) {
	c := &Checkout{}
	if err := options.bound(ctx, a, func(ctx context.Context) error { return c.open(ctx, a, options) }); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Checkout) open(ctx context.Context, a Address, options Options) (err error) {
	if options.KeepIn == "" {
		if c.scratch, err = makeTempDir(options.CacheDir); err != nil {
			return err
		}
		options.KeepIn = c.scratch
	}
	got, dir, err := keep(ctx, a, options)
	if err != nil {
		return err
	}
	c.Commit, c.Address = got.id, Address{URL: a.URL, Ref: a.Ref, Subfolder: got.subfolder}
	if a.browsed {
		c.Address.Ref = strings.TrimSuffix(a.Ref, "/"+got.subfolder)
	}
	g := newGit(dir, options.Environ, "file", options.maxBytes())
	if c.tree.root, err = listTree(ctx, g, c.Commit); err != nil {
		if ctx.Err() == nil {
			_ = os.RemoveAll(dir) // if it was damaged, the next run fetches it again
		}
		return err
	}
	if c.tree.objects, err = openObjectStore(ctx, g); err != nil {
		return err
	}
	if c.isReencoded, err = findReencoded(ctx, g, c.Commit, c.tree.root); err != nil {
		return err
	}
	c.Part, err = c.At(ctx, got.subfolder)
	return err
}

// Root is the whole commit.
func (c *Checkout) Root() fs.FS { return &c.tree }

// At returns the part at a path from the commit's root. No link leads out of it.
func (c *Checkout) At(ctx context.Context, name string) (Part, error) {
	n, err := c.tree.part(name)
	if err != nil {
		return Part{}, err
	}
	var p Part
	tree, nodes := &treeFS{n, c.tree.objects}, n.descendants
	if !n.IsDir() {
		tree.root, p.File, nodes = n.parent, n.name, slices.Values([]*node{n})
	}
	p.FS = tree
	err = p.findUnfetched(ctx, tree, nodes, c.isReencoded)
	return p, err
}

// Close ends git and removes the temporary repository.
func (c *Checkout) Close() error {
	if c.tree.objects != nil {
		c.tree.objects.close()
	}
	return os.RemoveAll(c.scratch)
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
