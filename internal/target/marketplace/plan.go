package marketplace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/format/catalog"
)

// A Planner turns what a user names into jobs.
type Planner struct {
	Opener  *target.Opener
	Exclude scan.Globs
	// Resolve adds a job for each entry that lies elsewhere. Hosts are those that the user allows them.
	Resolve bool
	Hosts   []string
}

// A Plan is the work on one marketplace.
type Plan struct {
	Jobs []Job
	// Unfollowed counts the entries that lie elsewhere, and have no job.
	Unfollowed int
}

// ErrOneFile means that a git address names a file that is no marketplace's.
var ErrOneFile = errors.New("is one file; with --each, name the folder of the submissions")

// A tree is a folder of submissions, on this machine or in a commit.
type tree struct {
	fs.FS
	// dir is set for the first, and named and fixed for the second: its address as the user gave it, and by its commit.
	dir          string
	named, fixed gitrepo.Address
	submodules   []string
	io.Closer
}

// job returns the job for a piece of the tree.
func (t tree) job(piece Piece) Job {
	job := Job{Piece: piece, Dir: t.dir}
	if job.Source = job.file(); t.dir == "" {
		named := t.named
		if named.Subfolder = path.Join(named.Subfolder, piece.Path); named.Subfolder == "." {
			named.Subfolder = ""
		}
		job.Source, job.Repository = named.String(), t.fixed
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

// Plan takes a folder, a git address, a marketplace file or a saved listing of the MCP registry.
func (p Planner) Plan(ctx context.Context, source string) (Plan, error) {
	if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() {
		root, isCatalog := rootOf(filepath.ToSlash(source))
		if !isCatalog {
			return p.planListing(source)
		}
		source = filepath.FromSlash(root)
	}
	t, err := p.open(ctx, source)
	if err != nil {
		return Plan{}, err
	}
	defer t.Close()
	if t.dir == "" { // the user chose this host
		p.Hosts = append(slices.Clip(p.Hosts), reach.HostAndPort(t.named.Location()))
	}
	files, broken := p.readCatalogs(t)
	listed := slices.Clone(t.submodules)
	for _, file := range files {
		for _, entry := range file.Entries {
			if entry.Kind == catalog.Folder {
				listed = append(listed, entry.Address)
			}
		}
	}
	pieces, err := Split(ctx, t.FS, listed, p.Exclude)
	if err != nil {
		return Plan{}, err
	}
	l := lister{Planner: p, tree: t, at: map[place]int{}}
	for _, piece := range pieces {
		l.at[place{catalog.Source{Kind: catalog.Folder, Address: piece.Path}, ""}] = len(l.plan.Jobs)
		l.plan.Jobs = append(l.plan.Jobs, t.job(piece))
	}
	for _, file := range files {
		l.list(file)
	}
	l.plan.Jobs = append(l.plan.Jobs, broken...)
	return l.rootLast(), nil
}

// A catalogFile is a marketplace file or a listing.
type catalogFile struct {
	*catalog.Catalog
	path, source string
}

// readCatalogs also returns, if their entries were wanted, a job that says so for each that cannot be read.
func (p Planner) readCatalogs(t tree) (files []catalogFile, broken []Job) {
	for _, name := range catalog.Paths {
		var c *catalog.Catalog
		data, err := p.Opener.ReadIn(t, name)
		if err == nil {
			c, err = catalog.Parse(data)
		}
		switch job := t.job(Piece{Path: name}); {
		case err == nil:
			files = append(files, catalogFile{c, name, job.Source})
		case p.Resolve && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && (!errors.Is(err, catalog.ErrNoEntries) || path.Dir(name) != "."):
			job.Problem = "its entries cannot be listed: " + err.Error()
			broken = append(broken, job)
		}
	}
	return files, broken
}

func (p Planner) planListing(file string) (Plan, error) {
	data, err := p.Opener.ReadIn(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	var c *catalog.Catalog
	if err == nil {
		c, err = catalog.Parse(data)
	}
	switch {
	case err != nil:
		return Plan{}, fmt.Errorf("--each takes a folder of submissions, a git URL or a marketplace file, and %q is none: %w", file, err)
	case !p.Resolve:
		return Plan{}, fmt.Errorf("%q only lists its entries; add --resolve to fetch them", file)
	case len(c.Entries) == 0:
		return Plan{}, fmt.Errorf("%q lists nothing", file)
	}
	l := lister{Planner: p, at: map[place]int{}}
	l.list(catalogFile{Catalog: c, source: file})
	return l.plan, nil
}

// One returns the job that a run over a marketplace had for a folder or a repository, which is one of its submissions or its root.
func (p Planner) One(ctx context.Context, source string) (Job, error) {
	plan, err := p.Plan(ctx, source)
	if err != nil {
		return Job{}, err
	}
	root := plan.Jobs[len(plan.Jobs)-1]
	isShelf := plan.Unfollowed > 0 || slices.ContainsFunc(plan.Jobs, func(j Job) bool { return j.Listings != nil })
	if folder, _ := target.ReadFolder(os.DirFS(source), "."); root.Dir != "" && !folder.HasManifest() && !slices.ContainsFunc(folder.Entries, isCode) {
		isShelf = isShelf || !isListed(p, source)
	}
	if root.Path != "." || !isShelf {
		root.Piece, root.Source, root.Listings = Piece{Path: ".", Listed: root.Dir == "" || isListed(p, source)}, target.Shown(source), nil
	}
	return root, nil
}

// isListed reports whether a marketplace above a folder has an entry for it.
func isListed(p Planner, folder string) bool {
	folder = realpath.Of(folder)
	return slices.ContainsFunc(realpath.Upwards(filepath.Dir(folder)), func(dir string) bool {
		files, _ := p.readCatalogs(tree{FS: os.DirFS(dir), dir: dir})
		return slices.ContainsFunc(files, func(file catalogFile) bool {
			return slices.ContainsFunc(file.Entries, func(e catalog.Entry) bool { return e.Kind == catalog.Folder && filepath.Join(dir, e.Address) == folder })
		})
	})
}
