package hook

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/fact"
)

// transfer copies, moves or links. It takes the destination both as a file and as a folder.
func (s *script) transfer(role fileop.Role, t fileop.Transfer) {
	destination := s.locate(s.folder, t.Destination)
	s.handled = append(s.handled, path.Base(t.Destination))
	if len(t.Sources) == 1 && role != fileop.Link && s.filtered[filepath.Clean(s.locate(s.folder, t.Sources[0]))] == filepath.Clean(destination) {
		s.touch(change{isEdit: true}, destination)
		return
	}
	s.touch(change{}, destination)
	for _, source := range t.Sources {
		for _, from := range expand(s.locate(s.folder, source)) {
			into := destination
			if below := t.Below(source, realpath.IsFolder(into)); fileop.HasWildcard(below) {
				into = filepath.Join(into, filepath.Base(from))
			} else if below != "" {
				into = filepath.Join(into, below)
			}
			s.handled = append(s.handled, filepath.Base(into))
			if fileop.HasWildcard(filepath.Base(into)) || s.isBackup(from, into) {
				continue
			}
			s.touch(change{from: from}, into)
			if realpath.IsFolder(from) {
				s.copyFolder(from, into)
			}
			if role == fileop.Link {
				s.links[filepath.Clean(into)] = from
			}
		}
	}
	if role == fileop.Move {
		s.touch(change{removes: true}, t.Sources...)
	}
}

// usualIn yields each of the usual files that lies in a folder, after its path from there.
func (s *script) usualIn(folder string) iter.Seq2[string, string] {
	return func(yield func(inside, file string) bool) {
		for _, f := range s.usualFiles() {
			if inside, err := filepath.Rel(folder, f.path); err == nil && filepath.IsLocal(inside) && !yield(inside, f.path) {
				return
			}
		}
	}
}

// unpack looks in a local archive for what would replace one of the usual files.
func (s *script) unpack(write fact.Effect) {
	archive := write.Input(fact.FileData)
	if archive == nil {
		return
	}
	names := sync.OnceValues(func() ([]string, bool) { return planner.Members(s.locate(s.start, archive.Detail)) })
	for inside, file := range s.usualIn(s.locate(s.start, path.Dir(write.Object))) {
		if names, _ := names(); slices.Contains(names, filepath.ToSlash(inside)) {
			s.touch(change{}, file)
		}
	}
}

// isBackup reports whether a file that is in use is copied to a new place, from which nothing of this session's is loaded.
func (s *script) isBackup(from, into string) bool {
	isUsual := func(path string) bool {
		return slices.ContainsFunc(s.usualFiles(), func(f file) bool { return strings.EqualFold(f.path, filepath.Clean(path)) })
	}
	_, err := os.Lstat(into)
	return err != nil && filepath.Base(from) == filepath.Base(into) && isUsual(from) && !isUsual(into) && !isUsual(realpath.Of(into))
}

// copyFolder looks in a copied folder for what would replace one of the usual files.
func (s *script) copyFolder(from, into string) {
	for inside, file := range s.usualIn(into) {
		if _, err := os.Lstat(filepath.Join(from, inside)); err == nil {
			s.touch(change{from: filepath.Join(from, inside)}, file)
		}
	}
}
