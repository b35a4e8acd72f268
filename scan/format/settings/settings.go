// Package settings reads the files in which installers keep their settings.
package settings

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// An Entry is one setting. Of two with the same key, the later counts.
type Entry struct {
	Key   string
	Value fact.Snippet
}

// Last returns the value that counts for a key.
func Last(entries []Entry, key string) fact.Snippet {
	for _, e := range slices.Backward(entries) {
		if e.Key == key {
			return e.Value
		}
	}
	return fact.Snippet{}
}

// placed gives a value the place that it has in its line, or else the line's.
func placed(value string, line fact.Snippet) fact.Snippet {
	if start := strings.LastIndex(line.Text, value); start >= 0 && value != "" {
		return line.Slice(start, start+len(value))
	}
	return fact.Snippet{Text: value, At: line.At}
}
