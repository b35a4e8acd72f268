package fileop

import (
	"path/filepath"
	"slices"
	"strings"
)

// HasWildcard reports whether a shell would take a path for a pattern.
func HasWildcard(path string) bool { return strings.ContainsAny(path, "*?[") }

// Glob matches a pattern as a shell does, which leaves out hidden names unless the dot is written. The paths have slashes.
func Glob(pattern string) (paths []string) {
	pattern = filepath.Clean(pattern)
	matches, _ := filepath.Glob(pattern)
	isHiddenAlike := func(a, b string) bool { return strings.HasPrefix(a, ".") == strings.HasPrefix(b, ".") }
	for _, match := range matches {
		if match = filepath.ToSlash(match); slices.EqualFunc(strings.Split(match, "/"), strings.Split(filepath.ToSlash(pattern), "/"), isHiddenAlike) {
			paths = append(paths, match)
		}
	}
	return paths
}
