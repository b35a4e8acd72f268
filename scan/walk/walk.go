// Package walk reads a target's files, each once and within fixed caps. It
// takes no exclusions from the target, and accounts for every entry it passes over.
package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
)

// Limits cap the work that a target can cause.
type Limits struct {
	// Entries counts folders too, or a tree of empty ones could stall the walk.
	Entries    int
	FileBytes  int64
	TotalBytes int64
	// TextBytes bounds the memory that a scan takes, since all text is held at once.
	TextBytes    int64
	ArchiveDepth int
}

// DefaultLimits lie well above what real servers and skills need.
var DefaultLimits = Limits{Entries: 100_000, FileBytes: 64 << 20, TotalBytes: 2 << 30, TextBytes: 256 << 20, ArchiveDepth: 3}

// A Tree is the files of a target, sorted by path, and what was amiss with them.
type Tree struct {
	Files []*fact.File
	// FromNPM is set for an archive that is laid out as npm packs one.
	FromNPM bool
	fact.Facts
}

type walker struct {
	Tree
	fsys   fs.FS
	limits Limits
	hidden []string // sorted
	// packed is the archive that the target is, if it is one.
	packed      *fact.File
	packedLinks []archive.Member
	// entries, bytes and text are what has been spent of the limits.
	entries     int
	bytes, text int64
	// inflated counts decompressed streams, which cost time even if they hold no files.
	inflated int64
	pdfWork  int
}

// Read walks fsys and reads its files, and the archives among them. Where the
// limits do not reach, files for which first reports true are read first. It
// fails only if the root cannot be listed or ctx ends. It passes over the hidden paths.
func Read(ctx context.Context, fsys fs.FS, limits Limits, first func(*fact.File) bool, hidden ...string) (*Tree, error) {
	w := &walker{fsys: fsys, limits: limits, hidden: slices.Sorted(slices.Values(hidden))}
	if err := w.list(ctx); err != nil {
		return nil, err
	}
	var early, late []*fact.File
	for _, f := range w.Files {
		if first(f) {
			early = append(early, f)
		} else {
			late = append(late, f)
		}
	}
	// Small before large, so that padding cannot use up the budget.
	slices.SortStableFunc(late, func(a, b *fact.File) int { return cmp.Compare(a.Size, b.Size) })
	w.readAll(append(early, late...))
	w.finish()
	return &w.Tree, ctx.Err()
}

func (w *walker) finish() {
	slices.SortStableFunc(w.Files, func(a, b *fact.File) int { return strings.Compare(a.Path, b.Path) })
	w.findCaseCollisions()
}

// list goes level by level, so that a deep thicket cannot hide what lies at the top.
func (w *walker) list(ctx context.Context) error {
	for queue := []string{"."}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		dir := queue[0]
		entries, err := w.readDir(dir)
		switch {
		case errors.Is(err, errTooMany):
			w.gap(fact.NotRead, &fact.File{Path: dir}, fmt.Sprintf("the target has over %d entries (--max-entries); this folder and those after it were not listed", w.limits.Entries))
			return nil
		case err != nil && dir == ".":
			return err
		case err != nil:
			w.gap(fact.NotRead, &fact.File{Path: dir}, "the folder cannot be listed: "+cause(err))
		}
		for _, entry := range entries {
			if name := path.Join(dir, entry.Name()); !entry.IsDir() {
				w.addFile(name, entry)
			} else if w.isGitStore(name) {
				w.gap(fact.Harmless, &fact.File{Path: name}, "git's object store")
			} else {
				queue = append(queue, name)
			}
		}
	}
	return nil
}

// count charges for entries at a path, and reports whether they fit. Each costs
// a step for every folder above it, so a very deep one counts as several.
func (w *walker) count(entries int, at string) bool {
	const usualDepth = 32
	w.entries += entries * max(1, strings.Count(at, "/")-usualDepth)
	return w.entries <= w.limits.Entries
}

var errTooMany = errors.New("too many entries")

func (w *walker) readDir(dir string) ([]fs.DirEntry, error) {
	file, err := w.fsys.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	folder, ok := file.(fs.ReadDirFile)
	if !ok {
		return nil, errors.New("not a folder")
	}
	var entries []fs.DirEntry
	for err == nil {
		var batch []fs.DirEntry
		batch, err = folder.ReadDir(1024)
		batch = slices.DeleteFunc(batch, func(entry fs.DirEntry) bool {
			_, isHidden := slices.BinarySearch(w.hidden, path.Join(dir, entry.Name()))
			return isHidden
		})
		entries = append(entries, batch...)
		if !w.count(len(batch), dir) {
			return nil, errTooMany
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, err
}

// isGitStore reports whether dir holds a repository's history. The rest of
// .git is read, since its hooks can run.
func (w *walker) isGitStore(dir string) bool {
	parent, name := path.Split(dir)
	if !slices.Contains([]string{"objects", "logs", "refs", "lfs"}, name) || !strings.Contains("/"+parent, "/.git/") {
		return false
	}
	_, err := fs.Lstat(w.fsys, parent+"HEAD")
	return err == nil
}

func (w *walker) inGitStore(dir string) bool {
	return dir != "." && (w.isGitStore(dir) || w.inGitStore(path.Dir(dir)))
}

func (w *walker) addFile(name string, entry fs.DirEntry) {
	f := &fact.File{Path: name}
	info, err := entry.Info()
	switch {
	case err != nil:
		w.gap(fact.NotRead, f, "the file cannot be read: "+cause(err))
	case info.Mode()&fs.ModeSymlink != 0:
		w.addLink(f)
	case !info.Mode().IsRegular():
		w.gap(fact.NotRead, f, "it is a pipe, a socket or a device, not an ordinary file")
	default:
		f.Size = info.Size()
		if time.Since(info.ModTime()) < time.Second {
			f.HasChanged = func() bool {
				now, err := fs.Stat(w.fsys, name)
				return err != nil || now.Size() != info.Size() || !now.ModTime().Equal(info.ModTime())
			}
		}
		w.Files = append(w.Files, f)
	}
}

// addLink reads a link to a file of the target under the link's own name, which
// may be the name that a client loads. A linked folder is read where it lies.
func (w *walker) addLink(f *fact.File) {
	destination, err := fs.ReadLink(w.fsys, f.Path)
	if err != nil {
		w.gap(fact.NotRead, f, "the link cannot be read: "+cause(err))
		return
	}
	if path.IsAbs(destination) || !fs.ValidPath(path.Join(f.Dir(), destination)) {
		w.oddity(fact.EscapingPath, f, destination)
		w.gap(fact.NotRead, f, "the link leads out of the target, and was not followed")
		return
	}
	info, err := fs.Stat(w.fsys, f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		w.gap(fact.Harmless, f, "a dead link")
	case err != nil:
		w.gap(fact.NotRead, f, "the link cannot be followed: "+cause(err))
	case info.IsDir() && w.inGitStore(path.Join(f.Dir(), destination)):
		w.gap(fact.NotRead, f, "the link leads into git's object store, which was not read")
	case info.IsDir():
		w.gap(fact.Harmless, f, "a link to "+path.Join(f.Dir(), destination)+", which was read there")
	default:
		w.addFile(f.Path, fs.FileInfoToDirEntry(info))
	}
}

// findCaseCollisions reports paths that are one file on macOS and Windows.
func (w *walker) findCaseCollisions() {
	seen := make(map[string]*fact.File, len(w.Files))
	for _, f := range w.Files {
		folded := strings.ToLower(f.Path)
		if other := seen[folded]; other != nil && other.Path != f.Path && other.Sum != f.Sum {
			w.oddity(fact.CaseCollision, f, other.Path)
		}
		seen[folded] = f
	}
}

func (w *walker) gap(kind fact.GapKind, f *fact.File, reason string) {
	w.Gaps = append(w.Gaps, fact.Gap{Kind: kind, At: f.Whole(), Reason: reason})
}

func (w *walker) oddity(kind fact.OddityKind, f *fact.File, detail string) {
	w.Oddities = append(w.Oddities, fact.Oddity{Kind: kind, At: f.Whole(), Detail: detail})
}

// cause drops the operation and the path from an error, since a gap has its own.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}
