package scan

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/walk"
)

// Globs are the user's choice of files to leave out. As in .gitignore, one with no
// slash matches a name at any depth, and one that matches a folder takes all that is in it.
type Globs []string

// Match returns the outermost part of a path that a glob matches, or "". A glob
// may start from the target, or from the tree in which the target lies at within.
func (g Globs) Match(within, file string) string {
	for end := 1; end <= len(file) && len(g) > 0; end++ {
		if end < len(file) && file[end] != '/' {
			continue
		}
		for _, glob := range g {
			if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
				glob = "**/" + glob
			}
			glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
			if doublestar.MatchUnvalidated(glob, file[:end]) || within != "" && !strings.HasPrefix(glob, "**/") && doublestar.MatchUnvalidated(glob, path.Join(within, file[:end])) {
				return file[:end]
			}
		}
	}
	return ""
}

// Collect reads the target in fsys. The same files give the same facts, in the
// same order, however many cores there are.
func Collect(ctx context.Context, fsys fs.FS, options Options) (*fact.Target, error) {
	// Only a reading shows which excluded files are used, and those may use more.
	const mostRounds = 8
	used := map[string]bool{}
	for round := 1; ; round++ {
		tree, err := options.Packaging.read(ctx, fsys, options.Limits)
		if err != nil {
			return nil, err
		}
		if round == mostRounds {
			options.Exclude = nil
		}
		index := fact.NewIndex(tree.Files)
		excluded := options.exclude(tree, used)
		c, err := collect(ctx, tree, index, options)
		if err != nil {
			return nil, err
		}
		if c.Excluded = excluded; !c.findUsed(used) {
			return c.Target, nil
		}
	}
}

// exclude takes files out of a tree, and leaves a note of each place. A manifest
// goes only with its folder, since a client loads it with no word from any other file.
func (o Options) exclude(tree *walk.Tree, used map[string]bool) (excluded []*fact.File) {
	if len(o.Exclude) == 0 {
		return nil
	}
	placeOf := func(f *fact.File) string {
		archive, _, _ := strings.Cut(f.Path, fact.ArchiveSeparator)
		if place := o.Exclude.Match(o.Packaging.Within, archive); f.Path != "." && !used[archive] && (place != f.Path || !manifest.IsManifest(f)) {
			return place
		}
		return ""
	}
	var places []string
	counts, isExcluded := map[string]int{}, map[*fact.File]bool{}
	tree.Files = slices.DeleteFunc(tree.Files, func(f *fact.File) bool {
		place := placeOf(f)
		if isExcluded[f] = place != ""; place != "" {
			if excluded, counts[place] = append(excluded, f), counts[place]+1; counts[place] == 1 {
				places = append(places, place)
			}
		}
		return place != ""
	})
	// What was never listed as a file, such as a link that leads out, stays: nothing could tell whether it is used.
	tree.Gaps = slices.DeleteFunc(tree.Gaps, func(g fact.Gap) bool { return isExcluded[g.At.File] })
	tree.Oddities = slices.DeleteFunc(tree.Oddities, func(o fact.Oddity) bool { return isExcluded[o.At.File] })
	for _, place := range places {
		reason := "left out by --exclude"
		if counts[place] > 1 {
			reason = fmt.Sprintf("%d files, %s", counts[place], reason)
		}
		tree.Gaps = append(tree.Gaps, fact.Gap{Kind: fact.Harmless, At: (&fact.File{Path: place}).Whole(), Reason: reason})
	}
	return excluded
}

// findUsed adds the excluded files that another file runs or names, and reports whether there are any.
func (c *collector) findUsed(used map[string]bool) (found bool) {
	if len(c.Excluded) == 0 {
		return false
	}
	isExcluded := map[*fact.File]bool{}
	for _, f := range c.Excluded {
		isExcluded[f] = true
	}
	use := func(f *fact.File) {
		if isExcluded[f] {
			archive, _, _ := strings.Cut(f.Path, fact.ArchiveSeparator)
			used[archive], found = true, true
		}
	}
	for _, r := range c.References {
		if (link{Reference: r}).counts() {
			use(c.resolve(r))
		}
		if r.Configures {
			for _, f := range c.Excluded {
				if f.Under(path.Join(path.Dir(r.From.File.Dir()), r.Path)) {
					use(f)
				}
			}
		}
	}
	for f := range c.evaluatedFiles() {
		use(f)
	}
	for f := range c.importedFiles() {
		use(f)
	}
	c.findNamedModules(use)
	return found
}

// findNamedModules goes by words, since code that holds nothing of note is not parsed, and its
// imports are not followed. An import spells a module's name, and its folder's unless they share one.
func (c *collector) findNamedModules(use func(*fact.File)) {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	last := func(name string) string { return name[strings.LastIndexFunc(name, isBreak)+1:] }
	modules := map[string][]*fact.File{}
	for _, f := range c.Excluded {
		name := strings.TrimSuffix(f.Path, path.Ext(f.Path))
		if base := path.Base(name); base == "__init__" || base == "index" || f.Language == fact.Go {
			name = f.Dir()
		}
		if f.Language.IsSource() {
			modules[last(name)] = append(modules[last(name)], f)
		}
	}
	for _, from := range c.Files {
		if !from.Language.IsSource() || len(modules) == 0 {
			continue
		}
		words := map[string]bool{}
		for word := range strings.FieldsFuncSeq(from.Text, isBreak) {
			words[word] = true
		}
		for word := range words {
			for _, f := range modules[word] {
				if source.Family(f.Language) == source.Family(from.Language) && (from.Under(f.Dir()) || words[last(f.Dir())]) {
					use(f)
				}
			}
		}
	}
}
