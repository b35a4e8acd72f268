// Package marketplace vets a tree of submissions, such as a marketplace's, one by one.
package marketplace

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/fact"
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

// Split finds the submissions in a tree: each archive, and each outermost folder
// that holds a manifest or code. What lies inside a submission is never split off.
func Split(ctx context.Context, tree fs.FS) ([]Piece, error) {
	entries, err := fs.ReadDir(tree, ".")
	if err != nil {
		return nil, err
	}
	s := splitter{tree: tree, manifests: clients.All().Words("manifests")}
	if s.isBundle(".", entries) {
		return []Piece{{Path: "."}}, nil
	}
	// The code of a repository that has a manifest of its own is that repository's.
	s.keepsCode = s.hasManifest(".", entries)
	hidden, hasLoose := s.shelf(ctx, ".", entries)
	if hasLoose || len(s.pieces) == 0 {
		s.pieces = append(s.pieces, Piece{Path: ".", Loose: len(s.pieces) > 0, Hidden: hidden})
	}
	return s.pieces, ctx.Err()
}

type splitter struct {
	tree fs.FS
	// manifests are the globs of the clients' plugins.
	manifests []string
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
		if entry.Type().IsRegular() && walk.HasArchiveEnding(name) {
			s.pieces, hidden = append(s.pieces, Piece{Path: name}), append(hidden, name)
			continue
		}
		if !entry.IsDir() || isInternal(entry.Name()) || strings.Count(name, "/") > deepestShelf || s.shelves > mostShelves || ctx.Err() != nil {
			hasLoose = true
			continue
		}
		// A folder that cannot be listed is a submission, which is then reported as unread.
		inside, err := fs.ReadDir(s.tree, name)
		if err != nil || s.isSubmission(name, inside) {
			s.pieces, hidden = append(s.pieces, Piece{Path: name}), append(hidden, name)
			continue
		}
		covered, isLoose := s.shelf(ctx, name, inside)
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

func (s *splitter) isSubmission(dir string, entries []fs.DirEntry) bool {
	if s.isBundle(dir, entries) {
		return true
	}
	// A hidden folder's name tells a client what its files are, so they stay with its parent.
	if strings.HasPrefix(path.Base(dir), ".") {
		return false
	}
	return s.hasManifest(dir, entries) || s.hasHiddenConfig(dir, entries) || !s.keepsCode && len(entries) <= largestSubmission && slices.ContainsFunc(entries, isCode)
}

// isBundle reports whether a folder is a skill or a plugin, which own all that is under them.
func (s *splitter) isBundle(dir string, entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := strings.ToLower(entry.Name())
		if !entry.IsDir() {
			return name == "skill.md" || name == "plugin.json" && !strings.HasPrefix(path.Base(dir), ".") || slices.Contains(s.manifests, "**/"+name)
		}
		if name == "hooks" && dir != "." {
			return s.exists(dir, entry.Name(), "hooks.json")
		}
		return strings.HasPrefix(name, ".") && strings.HasSuffix(name, "-plugin") && s.exists(dir, entry.Name(), "plugin.json") &&
			(dir != "." || !s.exists(dir, entry.Name(), "marketplace.json"))
	})
}

func (s *splitter) hasManifest(dir string, entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && manifest.IsManifest(&fact.File{Path: path.Join(dir, entry.Name())})
	})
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

func (s *splitter) exists(elements ...string) bool {
	_, err := fs.Lstat(s.tree, path.Join(elements...))
	return err == nil
}

func isCode(entry fs.DirEntry) bool {
	return !entry.IsDir() && walk.LanguageOfFile(strings.ToLower(entry.Name())).IsCode()
}
