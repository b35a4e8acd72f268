package marketplace

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/scan/format/catalog"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// A place is where entries lie. Those that share one share a job. name tells apart those that lie nowhere.
type place struct {
	catalog.Source
	name string
}

func folderPlace(path string) place {
	return place{Source: catalog.Source{Kind: catalog.Folder, Address: path}}
}

var rootPlace = folderPlace(".")

// A lister gives each entry of a marketplace to a job.
type lister struct {
	Planner
	tree tree
	plan Plan
	// at has the index of each place's job.
	at map[place]int
}

// add returns the job's index.
func (l *lister) add(at place, job Job) int {
	l.at[at], l.plan.Jobs = len(l.plan.Jobs), append(l.plan.Jobs, job)
	return l.at[at]
}

// list hands out a file's entries. The root's job gets the text that is left, so that it does not change with theirs.
func (l *lister) list(file catalogFile) {
	var outline strings.Builder
	done := 0
	for _, entry := range file.Entries {
		listing := listingOf(entry, file.source)
		i, hasJob := l.jobFor(entry, listing)
		if !hasJob {
			continue
		}
		l.plan.Jobs[i].Listings = append(l.plan.Jobs[i].Listings, listing)
		if at := entry.Value.At; at.Start >= done {
			outline.WriteString(at.File.Text[done:at.Start])
			done = at.End
		}
	}
	if i, hasRoot := l.at[rootPlace]; hasRoot && done > 0 {
		outline.WriteString(file.Entries[0].Value.At.File.Text[done:])
		root := &l.plan.Jobs[i]
		root.Catalogs = append(root.Catalogs, file.path)
		root.Outline += text.Squeeze(strings.ReplaceAll(outline.String(), ",", " "))
	}
}

// jobFor adds a job if need be. It reports false for an entry that stays the root's business.
func (l *lister) jobFor(entry catalog.Entry, listing Listing) (int, bool) {
	at := place{Source: entry.Source}
	if entry.Kind == catalog.Unfetchable {
		at.name = entry.Name
	}
	if i, found := l.at[at]; found {
		return i, at != rootPlace
	}
	job := Job{Source: target.Shown(entry.Address), Piece: Piece{Path: ".", Listed: true}, Elsewhere: &entry.Source, Hosts: l.Hosts}
	switch {
	case entry.Kind == catalog.Folder && l.tree.FS == nil:
		job.Source, job.Problem = listing.Source, "its source is a folder, and only the marketplace's file is at hand"
	case entry.Kind == catalog.Folder:
		_, err := fs.Stat(l.tree, entry.Address)
		if err == nil || !l.Resolve { // another piece holds it
			return 0, false
		}
		job.Source, job.Problem = listing.Source, "its folder cannot be opened"
		if errors.Is(err, fs.ErrNotExist) {
			job.Problem = "the marketplace has no folder " + entry.Address
		}
	case !l.Resolve:
		l.plan.Unfollowed++
		return 0, false
	case entry.Kind == catalog.Unfetchable:
		job.Source, job.Problem = listing.Source, entry.Problem
	}
	return l.add(at, job), true
}

// rootLast ends the plan with what is left of the marketplace.
func (l *lister) rootLast() Plan {
	if i, hasRoot := l.at[rootPlace]; hasRoot {
		root := l.plan.Jobs[i]
		l.plan.Jobs = append(slices.Delete(l.plan.Jobs, i, i+1), root)
	}
	return l.plan
}

// listingOf makes a file of one entry. A source that is followed is left out, so that a new commit of the same bytes changes nothing.
func listingOf(entry catalog.Entry, source string) Listing {
	at, own := entry.Value.At, entry.Value.Get("source")
	listing := Listing{Name: entry.Name, Source: source + "#" + cmp.Or(entry.Name, "unnamed"), Alias: "server.json", Text: at.Text()}
	if entry.IsServer {
		return listing
	}
	if entry.Kind != catalog.Unfetchable {
		here := `"./"`
		if own.Is(document.Scalar) { // whose place is inside its quotes
			here = "./"
		}
		listing.Text = at.File.Text[at.Start:own.At.Start] + here + at.File.Text[own.At.End:at.End]
	}
	listing.Alias, listing.Text = catalog.Paths[0], `{"plugins": [`+listing.Text+`]}`
	return listing
}
