package installed

import (
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/table"
)

// A location is a place where a client looks. Only the parts of its pattern
// may hold a *: its base comes from the environment, and is taken literally.
type location struct {
	// item is what a find there starts as.
	item    Item
	base    string
	pattern []string
}

func (f *finder) locationsOf(item Item, pattern string) (all []location) {
	for _, path := range table.ExpandBraces(pattern) {
		parts := strings.Split(path, "/")
		for _, base := range f.LookUp(parts[0]) {
			if absolute, err := filepath.Abs(base); err != nil {
				f.report(base, err)
			} else {
				all = append(all, location{item, absolute, parts[1:]})
			}
		}
	}
	return all
}

// projectFolders returns a working folder and, if it is in a repository, those above it up to the root.
func projectFolders(workingFolder string) []string {
	if workingFolder == "" {
		return nil
	}
	return realpath.Project(workingFolder)
}
