package marketplace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/format/catalog"
)

// ErrOneFile means that a git address names a file that is no marketplace's.
var ErrOneFile = errors.New("is one file; with --each, name the folder of the submissions")

// A tree is a folder of submissions, on this machine or in a commit.
type tree struct {
	fs.FS
	io.Closer
	// dir is set for one on this machine.
	dir string
	// One in a commit has its address as the user named it, and fixed by the commit's ID.
	named, fixed gitrepo.Address
	submodules   []string
}

// job returns the job for a piece of the tree.
func (t tree) job(piece Piece) Job {
	job := Job{Piece: piece, Dir: t.dir, Repository: t.fixed}
	if t.dir != "" {
		job.Source = job.file()
	} else {
		job.Source = t.named.At(path.Join(t.named.Subfolder, piece.Path)).String()
	}
	return job
}

func (p Planner) open(ctx context.Context, source string) (tree, error) {
	address, isGit, _ := gitrepo.Parse(source)
	if !isGit {
		if !realpath.IsFolder(source) {
			return tree{}, fmt.Errorf("--each takes a folder of submissions, a git URL or a marketplace file, and %q is none", target.Shown(source))
		}
		root, err := os.OpenRoot(source)
		if err != nil {
			return tree{}, err
		}
		return tree{FS: root.FS(), dir: source, Closer: root}, nil
	}
	checkout, err := gitrepo.Open(ctx, address, p.Opener.Git)
	if err != nil {
		return tree{}, err
	}
	t := tree{FS: checkout.FS, named: checkout.Address, submodules: checkout.Submodules, Closer: checkout}
	if checkout.File != "" {
		root, isCatalog := rootOf(t.named.Subfolder)
		part, err := checkout.At(ctx, root)
		if err != nil || !isCatalog {
			_ = checkout.Close()
			return tree{}, fmt.Errorf("%q %w", address, ErrOneFile)
		}
		t.FS, t.named.Subfolder, t.submodules = part.FS, root, part.Submodules
	}
	t.fixed = gitrepo.Address{URL: address.URL, Ref: checkout.Commit, Subfolder: t.named.Subfolder}
	return t, nil
}

// rootOf returns the root of the marketplace whose file lies at a slash path.
func rootOf(file string) (string, bool) {
	for _, usual := range catalog.Paths {
		if strings.HasSuffix("/"+file, "/"+usual) {
			return path.Clean(strings.TrimSuffix(file, usual)), true
		}
	}
	return "", false
}
