package walk

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// ErrNotArchive means that the file given to ReadPacked is something else.
var ErrNotArchive = errors.New("it is not a zip or tar archive")

var archiveEndings = []string{".tgz", ".gz", ".tar", ".bz2", ".zip", ".whl", ".mcpb", ".dxt", ".skill", ".plugin", ".vsix"}

// HasArchiveEnding reports whether a file is named as an archive that gets installed.
func HasArchiveEnding(name string) bool {
	return slices.Contains(archiveEndings, strings.ToLower(path.Ext(name)))
}

// ReadPacked reads a target that is one archive, the file name of fsys. Its
// members get the paths that they would have once installed.
func ReadPacked(ctx context.Context, fsys fs.FS, name string, limits Limits, fromNPM bool) (*Tree, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	limits.ArchiveDepth++
	outer := &fact.File{Path: name, Size: info.Size()}
	w := &walker{fsys: fsys, limits: limits, packed: outer}
	w.readAll([]*fact.File{outer})
	if outer.Kind != fact.Archive && len(w.Gaps) == 0 {
		return nil, ErrNotArchive
	}
	w.rename(name+fact.ArchiveSeparator, fromNPM)
	outer.Path = "."
	w.finish()
	return &w.Tree, ctx.Err()
}

// rename drops the archive from each path, and the folder that wraps the rest.
// npm drops the first folder whatever it is called, so that two may merge.
func (w *walker) rename(prefix string, fromNPM bool) {
	named := map[*fact.File]bool{}
	for _, f := range w.Files {
		named[f] = true
	}
	for _, g := range w.Gaps {
		named[g.At.File] = true
	}
	for _, o := range w.Oddities {
		named[o.At.File] = true
	}
	tops := map[string]bool{}
	for f := range named {
		if member, ok := strings.CutPrefix(f.Path, prefix); ok {
			top, _, _ := strings.Cut(member, "/")
			f.Path, tops[top] = member, true
			fromNPM = fromNPM || member == "package/package.json"
		}
	}
	w.FromNPM = fromNPM && len(tops) == 1
	if !fromNPM && (len(tops) > 1 || slices.ContainsFunc(w.Files, isAtTop)) {
		return
	}
	w.dropWrapper(named)
}

// dropWrapper takes the first folder off each path, and reports the links and
// the names that this makes escape or collide.
func (w *walker) dropWrapper(named map[*fact.File]bool) {
	for _, link := range w.packedLinks {
		if top, inside, _ := strings.Cut(link.Name, "/"); !strings.HasPrefix(link.Link+"/", top+"/") {
			w.oddity(fact.EscapingPath, &fact.File{Path: inside}, "../"+link.Link)
		}
	}
	archives := map[string]bool{}
	for _, f := range w.Files {
		if f.Kind == fact.Archive {
			archives[f.Path+"!"] = true
		}
	}
	given := make(map[*fact.File]string, len(named))
	for f := range named {
		given[f] = f.Path
		if top, rest, isInside := strings.Cut(f.Path, "/"); isInside && !archives[top] {
			f.Path = rest
		}
	}
	seen := map[string]string{}
	for _, f := range w.Files {
		if other, taken := seen[f.Path]; taken && other != given[f] {
			w.oddity(fact.DuplicateEntry, f, f.Path)
		}
		seen[f.Path] = given[f]
	}
}

// isAtTop reports whether no wrapping folder holds the file. A hidden folder is
// no wrapper, since its name tells a client what is in it.
func isAtTop(f *fact.File) bool {
	top, _, isInside := strings.Cut(f.Path, "/")
	return !isInside || strings.HasSuffix(top, "!") || strings.HasPrefix(top, ".")
}
