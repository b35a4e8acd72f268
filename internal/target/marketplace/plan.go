package marketplace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/internal/target"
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
	pieces, err := Split(ctx, t.FS, slices.Concat(t.submodules, foldersIn(files)), p.Exclude)
	if err != nil {
		return Plan{}, err
	}
	l := lister{Planner: p, tree: t, at: map[place]int{}}
	for _, piece := range pieces {
		l.add(folderPlace(piece.Path), t.job(piece))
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

// foldersIn returns the paths of the entries that lie in the marketplace's own tree.
func foldersIn(files []catalogFile) (folders []string) {
	for _, file := range files {
		for _, entry := range file.Entries {
			if entry.Kind == catalog.Folder {
				folders = append(folders, entry.Address)
			}
		}
	}
	return folders
}

func (p Planner) readCatalog(folder fs.FS, name string) (*catalog.Catalog, error) {
	data, err := p.Opener.ReadIn(folder, name)
	if err != nil {
		return nil, err
	}
	return catalog.Parse(data)
}

// readCatalogs also returns, if their entries were wanted, a job that says so for each that cannot be read.
func (p Planner) readCatalogs(t tree) (files []catalogFile, broken []Job) {
	for _, name := range catalog.Paths {
		c, err := p.readCatalog(t, name)
		// At the root, a file of that name may be another program's.
		isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, catalog.ErrNoEntries) && path.Dir(name) == "."
		switch job := t.job(Piece{Path: name}); {
		case err == nil:
			files = append(files, catalogFile{c, name, job.Source})
		case p.Resolve && !isAbsent:
			job.Problem = "its entries cannot be listed: " + err.Error()
			broken = append(broken, job)
		}
	}
	return files, broken
}

func (p Planner) planListing(file string) (Plan, error) {
	c, err := p.readCatalog(os.DirFS(filepath.Dir(file)), filepath.Base(file))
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
	last := plan.Jobs[len(plan.Jobs)-1]
	isListed := last.Dir == "" || p.isListed(source)
	hasEntries := plan.Unfollowed > 0 || slices.ContainsFunc(plan.Jobs, func(j Job) bool { return j.Listings != nil })
	folder, _ := target.ReadFolder(os.DirFS(source), ".")
	isSubmission := isListed || folder.HasManifest() || slices.ContainsFunc(folder.Entries, isCode)
	if last.Path == "." && (hasEntries || !isSubmission) { // what is left of a marketplace
		return last, nil
	}
	last.Source, last.Piece, last.Listings = target.Shown(source), Piece{Path: ".", Listed: isListed}, nil
	return last, nil
}

// isListed reports whether a marketplace above a folder has an entry for it.
func (p Planner) isListed(folder string) bool {
	folder = realpath.Of(folder)
	return slices.ContainsFunc(realpath.Upwards(filepath.Dir(folder)), func(dir string) bool {
		files, _ := p.readCatalogs(tree{FS: os.DirFS(dir), dir: dir})
		return slices.ContainsFunc(foldersIn(files), func(listed string) bool { return filepath.Join(dir, listed) == folder })
	})
}
