package fact

import (
	"iter"
	"maps"
	"path"
	"strings"
)

// An Index finds the target's files by the paths that its own text uses.
type Index struct {
	byPath map[string]*File
	byName map[string][]*File
	// stems holds each name by which a module could be imported.
	stems map[string]bool
}

// NewIndex indexes files, which must be sorted by path.
func NewIndex(files []*File) *Index {
	x := &Index{byPath: make(map[string]*File, len(files)), byName: make(map[string][]*File, len(files)), stems: map[string]bool{".": true, "..": true, "/": true}}
	for _, f := range files {
		x.byPath[f.Path] = f
		x.byName[f.Name()] = append(x.byName[f.Name()], f)
		name := path.Base(f.Path)
		x.stems[name], x.stems[strings.TrimSuffix(name, path.Ext(name))], x.stems[path.Base(f.Dir())] = true, true, true
	}
	return x
}

// Alias has the path of a copy lead to wherever that of its original does, and returns that file.
func (x *Index) Alias(copied, original *File) *File {
	x.byPath[copied.Path] = x.byPath[original.Path]
	return x.byPath[copied.Path]
}

// Named lists the files with a base name, given in lower case.
func (x *Index) Named(name string) []*File { return x.byName[name] }

// All yields every file, in no order.
func (x *Index) All() iter.Seq[*File] { return maps.Values(x.byPath) }

// Resolve finds the file that from means by a path. Paths are written relative
// to many places, and often start with a variable, so it takes the file that
// shares the most trailing folders with the path and lies nearest to from.
func (x *Index) Resolve(from *File, written string) *File {
	const mostNamesakes = 256
	written = strings.ReplaceAll(written, `\`, "/")
	if !x.stems[path.Base(written)] && x.byName[strings.ToLower(path.Base(written))] == nil {
		return nil
	}
	if f := x.byPath[path.Join(from.Dir(), written)]; f != nil && !path.IsAbs(written) {
		return f
	}
	if f := x.byPath[strings.TrimPrefix(written, "/")]; f != nil && path.IsAbs(written) {
		return f
	}
	var best *File
	bestScore := -1
	namesakes := x.byName[strings.ToLower(path.Base(written))]
	if len(namesakes) > mostNamesakes {
		// A crowd of namesakes must not hide the one that the path spells out.
		for dir := from.Dir(); ; dir = path.Dir(dir) {
			for rest, more := written, true; more; _, rest, more = strings.Cut(rest, "/") {
				if f := x.byPath[path.Join(dir, rest)]; f != nil {
					return f
				}
			}
			if dir == "." {
				break
			}
		}
	}
	for _, f := range namesakes[:min(len(namesakes), mostNamesakes)] {
		if score := sharedEnd(f.Path, written)<<16 + sharedStart(f.Path, from.Path); score > bestScore {
			best, bestScore = x.byPath[f.Path], score
		}
	}
	return best
}

// ResolveModule finds the file that an import names: stem, with one of the
// endings. A stem that opens with a dot is relative to from; any other is looked
// for under each folder above from, and under a "src" there.
func (x *Index) ResolveModule(from *File, stem string, endings ...string) *File {
	if !x.stems[path.Base(stem)] {
		return nil
	}
	for dir := from.Dir(); ; dir = path.Dir(dir) {
		for _, base := range []string{dir, path.Join(dir, "src")} {
			base = path.Join(base, stem)
			for _, ending := range endings {
				if f := x.byPath[strings.TrimPrefix(base+ending, "./")]; f != nil {
					return f
				}
			}
			if strings.HasPrefix(stem, ".") {
				return nil
			}
		}
		if dir == "." {
			return nil
		}
	}
}

func sharedStart(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return strings.Count(a[:n], "/")
}

func sharedEnd(a, b string) int {
	a, b = "/"+a, "/"+b
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return strings.Count(a[len(a)-n:], "/")
}

// Leaves reports whether a path, written in dir, climbs out of the target. A
// variable at its start stands for the bundle's own folder.
func Leaves(dir, written string) bool {
	if !strings.Contains(written, "..") {
		return false
	}
	written = strings.ReplaceAll(written, `\`, "/")
	if first, rest, _ := strings.Cut(written, "/"); strings.HasPrefix(first, "$") || StartsUnknown(first) {
		written = rest
	}
	return strings.HasPrefix(path.Join(dir, written)+"/", "../")
}
