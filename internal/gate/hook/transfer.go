package hook

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
)

// transfer copies, moves or links. It takes the destination both as a file and as a folder.
func (s *script) transfer(role string, sources []string, destination string) {
	s.handled = []string{path.Base(destination)}
	if s.filtered[filepath.Clean(s.locate(s.folder, sources[0]))] == filepath.Clean(s.locate(s.folder, destination)) && role != "link" && len(sources) == 1 {
		s.touch(change{isEdit: true}, destination)
		return
	}
	s.touch(change{}, destination)
	for _, source := range sources {
		for _, from := range expand(s.locate(s.folder, source)) {
			into := s.locate(s.folder, destination)
			if realpath.IsFolder(into) && !strings.HasSuffix(source, "/.") {
				into = filepath.Join(into, filepath.Base(from))
			}
			s.handled = append(s.handled, filepath.Base(into))
			if hasWildcard(filepath.Base(into)) || s.isBackup(from, into) {
				continue
			}
			s.touch(change{from: from}, into)
			s.copyFolder(from, into)
			if role == "link" {
				s.links[filepath.Clean(into)] = from
			}
		}
	}
	if role == "move" {
		s.touch(change{removes: true}, sources...)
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
	if !realpath.IsFolder(from) {
		return
	}
	for _, f := range s.usualFiles() {
		if inside, err := filepath.Rel(into, f.path); err == nil && filepath.IsLocal(inside) {
			if _, err := os.Lstat(filepath.Join(from, inside)); err == nil {
				s.touch(change{from: filepath.Join(from, inside)}, f.path)
			}
		}
	}
}
