package installed

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
)

//go:embed locations.txt
var locationsText string

var locations = sync.OnceValue(func() table.Table { return table.Parse(locationsText) })

// A location is a place where a client looks. Only the parts of its pattern
// may hold a *: its base comes from the environment, and is taken literally.
type location struct {
	client, kind, base string
	pattern            []string
}

// locationsOf takes a client, a kind, and the words of a path.
func (f *finder) locationsOf(row []string) (all []location) {
	for _, path := range table.ExpandBraces(strings.Join(row[2:], " ")) {
		parts := strings.Split(path, "/")
		for _, base := range f.lookUp(parts[0]) {
			if absolute, err := filepath.Abs(base); err != nil {
				f.report(base, err)
			} else {
				all = append(all, location{client: row[0], kind: row[1], base: absolute, pattern: parts[1:]})
			}
		}
	}
	return all
}

// lookUp returns the paths of a $VARIABLE, a $LIST, or a @root.
func (f *finder) lookUp(name string) []string {
	paths, isKnown := f.roots[name]
	if !isKnown {
		paths = f.pathsOf(name)
		f.roots[name] = paths
	}
	return paths
}

func (f *finder) pathsOf(name string) (paths []string) {
	if variable, ok := strings.CutPrefix(name, "$"); ok {
		return f.pathsInVariable(variable)
	}
	isRoot := false
	for _, row := range locations().Rows("roots") {
		if "@"+row[0] != name || row[1] != f.goos && row[1] != "any" {
			continue
		}
		for choice := range strings.SplitSeq(strings.Join(row[2:], " "), " | ") {
			if paths == nil {
				paths = f.expand(choice)
			}
		}
		isRoot = true
		break
	}
	for _, row := range locations().Rows("settings") {
		if "@"+row[0] == name {
			paths, isRoot = append(paths, f.pathsInSettings(row[1], strings.Join(row[2:], " "))...), true
		}
	}
	if !isRoot {
		panic("installed: no root " + name)
	}
	return paths
}

func (f *finder) pathsInVariable(variable string) (paths []string) {
	variable, isList := strings.CutSuffix(variable, "...")
	values := strings.FieldsFunc(f.getenv(variable), func(r rune) bool { return isList && (r == ',' || r == os.PathListSeparator) })
	if variable == "HOME" || variable == "USERPROFILE" {
		return values
	}
	for _, value := range values {
		paths = append(paths, f.fromHome(strings.TrimSpace(value)))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// fromHome expands a leading tilde.
func (f *finder) fromHome(path string) string {
	if home := f.lookUp("@home"); len(home) > 0 && (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return filepath.Join(home[0], path[1:])
	}
	return path
}

// expand gives each choice of a {a,b}, from each path of its root.
func (f *finder) expand(pattern string) (paths []string) {
	for _, path := range table.ExpandBraces(pattern) {
		first, rest, _ := strings.Cut(path, "/")
		for _, base := range f.lookUp(first) {
			paths = append(paths, filepath.Join(base, rest))
		}
	}
	return paths
}

// projectFolders returns a working folder and, if it is in a repository, those above it up to the root.
func projectFolders(workingFolder string) (folders []string) {
	if workingFolder == "" {
		return nil
	}
	for dir := workingFolder; ; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		} else if dir == filepath.Dir(dir) {
			return folders[:1]
		}
	}
}
