package marketplace

import (
	"path/filepath"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/format/catalog"
)

// A Job is one submission to vet.
type Job struct {
	// Source is what its report calls it, in a form that can be scanned alone.
	Source string
	// Piece is its place in a tree, which is the folder Dir or else the commit Repository.
	Piece
	Dir        string
	Repository gitrepo.Address
	// Elsewhere is set for an entry that a marketplace lists and does not hold. Its host is a stranger's choice.
	Elsewhere *catalog.Source
	// Hosts are those that the user allows such an entry.
	Hosts []string
	// Archive is the file that holds an entry's download.
	Archive string
	// Problem says why there are no files to read.
	Problem string

	Listings []Listing
	// Catalogs are the marketplace files among its own, and Outline their text without the entries that have jobs.
	Catalogs []string
	Outline  string
}

// A Listing is what a marketplace file says of a submission. It can define hooks and servers.
type Listing struct {
	Name string
	// Text is a file of this entry alone, to be read as if its path were Alias. Source names the real one.
	Source, Alias, Text string
}

// IsElsewhere reports whether the job is an entry that its marketplace does not hold.
func (j Job) IsElsewhere() bool { return j.Elsewhere != nil }

func (j Job) file() string { return filepath.Join(j.Dir, filepath.FromSlash(j.Path)) }

func (j Job) reach() *reach.Limit {
	if !j.IsElsewhere() {
		return nil
	}
	return &reach.Limit{Allowed: j.Hosts}
}
