package serverlist

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
)

// A batch is the indexes, in order, of entries that are edited at once. Each edit is
// checked by parsing the whole config, which is too slow to do for each entry.
type batch []int

var (
	errLayout     = errors.New("its layout cannot be changed and then restored exactly")
	errTooManyOdd = errors.New("too many entries have a layout that cannot be changed; put those right, and run this again")
)

// changeAll makes a change to a batch. If that fails it tries each half, and so finds the
// entries to blame, whose errors it sets. It gives up once it has read the config too often.
func (d draft) changeAll(b batch, errs []error, change func(draft, batch) (draft, bool)) draft {
	const mostReads, fewBytes = 200, 16 << 20
	if len(b) == 0 {
		return d
	}
	err := errTooManyOdd
	if d.parsed < mostReads*len(d.text)+fewBytes {
		if changed, ok := change(d, b); ok {
			return changed
		}
		if err = errLayout; len(b) > 1 {
			return d.changeAll(b[:len(b)/2], errs, change).changeAll(b[len(b)/2:], errs, change)
		}
	}
	for _, i := range b {
		errs[i] = err
	}
	return d
}

// try yields each sound draft that comes of editing all of a batch in the first
// of its ways, then in the second, and so on. An entry with fewer keeps to its last.
func (d draft) try(b batch, waysOf func(i int) [][]edit) iter.Seq[draft] {
	return func(yield func(draft) bool) {
		all, most := make([][][]edit, len(b)), 0
		for k, i := range b {
			if all[k] = waysOf(i); len(all[k]) == 0 {
				return
			}
			most = max(most, len(all[k]))
		}
		for way := range most {
			var edits []edit
			for _, ways := range all {
				edits = append(edits, ways[min(way, len(ways)-1)]...)
			}
			if next, ok := d.apply(edits, b); ok && !yield(next) {
				return
			}
		}
	}
}

// where returns those of a batch that pass a test.
func (d draft) where(b batch, test func(manifest.Entry) bool) batch {
	return slices.DeleteFunc(slices.Clone(b), func(i int) bool { return !test(d.entries[i]) })
}

// apply makes the edits and reads the result. It fails unless every entry still
// launches what it did, and none but those of the batch has new words.
func (d draft) apply(edits []edit, changed batch) (draft, bool) {
	if len(edits) == 0 {
		return d, true
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var b strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start {
			return d, false
		}
		b.WriteString(d.text[done:e.Start] + e.text)
		done = e.End
	}
	next, err := d.draft(b.String() + d.text[done:])
	if err != nil || len(next.entries) != len(d.entries) || len(next.unread) != len(d.unread) {
		return d, false
	}
	for i, e := range d.entries {
		_, isChanged := slices.BinarySearch(changed, i)
		if meaning(e.Server) != meaning(next.entries[i].Server) || !isChanged && len(e.Words) != len(next.entries[i].Words) {
			return d, false
		}
	}
	return next, true
}

// meaning leaves out the variables that are only passed on, which a guard's flags can name too.
func meaning(s fact.Server) string {
	words := append([]string{s.Name, s.URL.Text, s.Dir}, s.Argv...)
	for _, a := range slices.Concat(s.Env, s.Headers) {
		if !a.PassedOn {
			words = append(words, a.Name, a.Value.Text)
		}
	}
	return fmt.Sprintf("%q", words)
}
