package hook

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
)

// touch makes a change to each of the paths, from the folder of the latest command.
func (s *script) touch(c change, paths ...string) {
	for _, c.path = range paths {
		s.add(s.folder, c)
	}
}

func (s *script) add(dir string, c change) {
	// What xargs hands on keeps its line end.
	if c.path = strings.TrimSuffix(c.path, "\n"); c.path == "" || c.path == os.DevNull {
		return
	}
	if c.from != "" {
		c.from = s.locate(dir, c.from)
	}
	if c.words == "" {
		c.words = s.text
	}
	for _, c.path = range expand(s.throughLinks(s.locate(dir, c.path))) {
		s.changes = append(s.changes, c)
	}
}

// throughLinks follows a link that the script has made, and that is not on disk yet.
func (s *script) throughLinks(path string) string {
	for name := filepath.Clean(path); name != filepath.Dir(name); name = filepath.Dir(name) {
		if target, ok := s.links[name]; ok {
			return target + strings.TrimPrefix(filepath.Clean(path), name)
		}
	}
	return path
}

// expand gives a pattern's matches, and the pattern itself.
func expand(pattern string) (paths []string) {
	if fileop.HasWildcard(pattern) {
		for _, match := range fileop.Glob(pattern) {
			paths = append(paths, filepath.FromSlash(match))
		}
	}
	return append(paths, pattern)
}
