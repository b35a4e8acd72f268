// Package realpath tells where a path leads on this machine.
package realpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Of makes a path absolute, and follows its links as a write would, also where the file is yet to be made.
func Of(path string) string {
	const mostSteps = 64
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd()
		path = here + string(filepath.Separator) + path // what ".." means depends on the links before it
	}
	var missing string
	for range mostSteps {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		dir, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
		target, err := os.Readlink(path)
		switch {
		case err != nil:
			path, missing = dir, filepath.Join(name, missing)
		case filepath.IsAbs(target):
			path = target
		default:
			path = dir + target
		}
	}
	return filepath.Join(path, missing)
}

// Upwards returns an absolute path, and each folder above it.
func Upwards(path string) (all []string) {
	for last := ""; path != last; last, path = path, filepath.Dir(path) {
		all = append(all, path)
	}
	return all
}

// UpToRepository is [Upwards] as far as the root of a repository. Outside one it is empty.
func UpToRepository(path string) []string {
	all := Upwards(path)
	return all[:1+slices.IndexFunc(all, func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		return err == nil
	})]
}

// Project returns a working folder and, if it is in a repository, those above it up to the root.
func Project(folder string) []string {
	if folders := UpToRepository(folder); len(folders) > 0 {
		return folders
	}
	return []string{folder}
}

// IsSameFile reports whether two paths lead to one file that is there.
func IsSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// IsFolder reports whether a path leads to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
