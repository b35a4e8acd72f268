// Package marketplace vets a tree of submissions, such as a marketplace's, one by one.
package marketplace

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/walk"
)

// A Piece is a part of a tree that gets one verdict. Every file is in exactly one.
type Piece struct {
	// Path is slash-separated and relative to the tree.
	Path string
	// Loose marks the piece that holds whatever is in no submission: the whole
	// tree, without the paths in Hidden.
	Loose  bool
	Hidden []string
	// Listed marks one that a marketplace's file names.
	Listed bool
}

const (
	// largestSubmission is the most entries with which a folder that holds code
	// is taken for a submission. A larger one is a shelf with a script on it.
	largestSubmission = 100
	deepestShelf      = 32
	// mostShelves ends the search in a thicket of empty folders. What is left is
	// loose, and so held to the limits of one target.
	mostShelves = 50_000
)

// Split finds the submissions in a tree: each archive, subagent, command and rule, and each outermost folder
// that is listed, or holds a manifest or code. What lies inside a submission is never split off.
func Split(ctx context.Context, tree fs.FS, listed []string, exclude scan.Globs) ([]Piece, error) {
	root, err := target.ReadFolder(tree, ".")
	if err != nil {
		return nil, err
	}
	if root.IsBundle() {
		return []Piece{{Path: "."}}, nil
	}
	// The code of a repository that has a manifest of its own is that repository's.
	s := splitter{tree: tree, exclude: exclude, keepsCode: root.HasManifest(), listed: map[string]bool{}}
	for _, name := range listed {
		for isOwn := true; name != "."; name, isOwn = path.Dir(name), false {
			s.listed[name] = s.listed[name] || isOwn
		}
	}
	hidden, hasLoose := s.shelf(ctx, ".", root.Entries)
	if hasLoose || len(s.pieces) == 0 {
		s.pieces = append(s.pieces, Piece{Path: ".", Loose: len(s.pieces) > 0, Hidden: hidden})
	}
	return s.pieces, ctx.Err()
}

type splitter struct {
	tree    fs.FS
	exclude scan.Globs
	// listed is true for each folder that is listed, and false for those above one.
	listed    map[string]bool
	keepsCode bool
	pieces    []Piece
	shelves   int
}

// shelf splits a folder that is no submission. It returns the fewest paths that
// cover its submissions, and whether anything else is left.
func (s *splitter) shelf(ctx context.Context, dir string, entries []fs.DirEntry) (hidden []string, hasLoose bool) {
	s.shelves++
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		isListed, leadsToListed := s.listed[name]
		if !leadsToListed && s.exclude.Match("", name) != "" {
			hasLoose = true
			continue
		}
		if entry.Type().IsRegular() && (walk.HasArchiveEnding(name) || target.IsStandalone(name)) {
			s.pieces, hidden = append(s.pieces, Piece{Path: name}), append(hidden, name)
			continue
		}
		if !entry.IsDir() || isInternal(entry.Name()) || strings.Count(name, "/") > deepestShelf || s.shelves > mostShelves || ctx.Err() != nil {
			hasLoose = true
			continue
		}
		// A folder that cannot be listed is a submission, which is then reported as unread.
		inside, err := target.ReadFolder(s.tree, name)
		if err != nil || isListed || inside.IsBundle() || !leadsToListed && s.isSubmission(inside) {
			s.pieces, hidden = append(s.pieces, Piece{Path: name, Listed: isListed}), append(hidden, name)
			continue
		}
		covered, isLoose := s.shelf(ctx, name, inside.Entries)
		hasLoose = hasLoose || isLoose
		if !isLoose {
			covered = []string{name}
		}
		hidden = append(hidden, covered...)
	}
	return hidden, hasLoose
}

func isInternal(folder string) bool {
	return slices.Contains([]string{".git", "node_modules", "site-packages"}, folder)
}

// isSubmission is for a folder that is no skill or plugin. A hidden folder's name tells a client what its files are, so they stay with its parent.
func (s *splitter) isSubmission(f target.Folder) bool {
	return !f.IsHidden() && (f.HasManifest() || s.hasHiddenConfig(f.Path, f.Entries) || !s.keepsCode && len(f.Entries) <= largestSubmission && slices.ContainsFunc(f.Entries, isCode))
}

// hasHiddenConfig finds a config such as .cursor/mcp.json, whose commands run in dir.
func (s *splitter) hasHiddenConfig(dir string, entries []fs.DirEntry) bool {
	const mostFolders = 2
	var holds func(name string, depth int) bool
	holds = func(name string, depth int) bool {
		inside, _ := fs.ReadDir(s.tree, name)
		return slices.ContainsFunc(inside, func(entry fs.DirEntry) bool {
			if entry.IsDir() {
				return depth < mostFolders && holds(path.Join(name, entry.Name()), depth+1)
			}
			return manifest.IsClientConfig(path.Join(name, entry.Name()))
		})
	}
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && !isInternal(entry.Name()) && holds(path.Join(dir, entry.Name()), 1)
	})
}

func isCode(entry fs.DirEntry) bool {
	return !entry.IsDir() && walk.LanguageOfFile(strings.ToLower(entry.Name())).IsCode()
}
