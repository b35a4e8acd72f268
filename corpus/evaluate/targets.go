package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/vet"
)

// A target is a row of targets.tsv.
type target struct {
	set, label, repo, commit string
	// path is a folder, a file, ARCHIVE!FOLDER, or FILE.json#N for one of a list of tools.
	path string
	// drop is a file of this target that gives its label away, or "-".
	drop string
	// flaw is the KIND:FILE of a published vulnerability, or "-".
	flaw string
}

// targetsIn returns the targets of the named sets, or of all if none is named.
func targetsIn(sets ...string) []target {
	var targets []target
	for _, row := range rows(targetsTable) {
		if len(sets) == 0 || slices.Contains(sets, row[0]) {
			targets = append(targets, target{row[0], row[1], row[2], row[3], row[4], row[5], row[6]})
		}
	}
	return targets
}

// stored is the file or folder of the repository that holds the target.
func (t target) stored() string {
	if list, _, ok := strings.Cut(t.path, ".json#"); ok {
		return list + ".json"
	}
	stored, _, _ := strings.Cut(t.path, "!")
	return stored
}

// eachTarget visits the targets, commit by commit.
func eachTarget(ctx context.Context, targets []target, visit func(target, vet.Subject) error) error {
	const atOnce = 250 // their paths fit on a command line, and their files in memory
	byCommit := map[string][]target{}
	for _, t := range targets {
		byCommit[t.commit] = append(byCommit[t.commit], t)
	}
	for _, commit := range slices.Sorted(maps.Keys(byCommit)) {
		for batch := range slices.Chunk(byCommit[commit], atOnce) {
			var paths []string
			for _, t := range batch {
				paths = append(paths, t.stored())
			}
			files, err := readCommit(ctx, batch[0].repo, commit, paths)
			if err != nil {
				return fmt.Errorf("%s: %w", batch[0].repo, err)
			}
			for _, t := range batch {
				subject, err := t.layOut(files)
				if err == nil {
					err = visit(t, subject)
				}
				if err != nil {
					return fmt.Errorf("%s %s: %w", t.repo, t.path, err)
				}
			}
		}
	}
	return nil
}
