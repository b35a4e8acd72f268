package reporters

import (
	"slices"
	"sort"
)

// A shortlist keeps the items of highest rank, and among equals the earliest,
// within a count and a size. It is how a format that must wait for Close keeps
// its memory flat.
type shortlist[T any] struct {
	maxItems, maxBytes int

	kept        []listed[T] // highest first
	seen, bytes int
}

type listed[T any] struct {
	item                T
	rank, arrival, size int
}

// offer calls build, for the item and its size, only if the item has a chance.
func (s *shortlist[T]) offer(rank int, build func() (item T, size int)) {
	s.seen++
	place := sort.Search(len(s.kept), func(i int) bool { return s.kept[i].rank < rank })
	if place == s.maxItems {
		return
	}
	item, size := build()
	if size > s.maxBytes {
		return
	}
	s.kept, s.bytes = slices.Insert(s.kept, place, listed[T]{item, rank, s.seen, size}), s.bytes+size
	for last := len(s.kept) - 1; last >= s.maxItems || s.bytes > s.maxBytes; last-- {
		s.bytes -= s.kept[last].size
		s.kept = slices.Delete(s.kept, last, last+1)
	}
}

// omitted counts what was offered and is not kept.
func (s *shortlist[T]) omitted() int { return s.seen - len(s.kept) }

func (s *shortlist[T]) highestFirst() []T { return mapped(s.kept, listed[T].value) }

func (s *shortlist[T]) asOffered() []T {
	return mapped(slices.SortedFunc(slices.Values(s.kept), func(a, b listed[T]) int { return a.arrival - b.arrival }), listed[T].value)
}

func (l listed[T]) value() T { return l.item }
