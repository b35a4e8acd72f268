// Package clients holds one record for each agent client: where it keeps its files, how
// its config is spelt, and how its hooks work. clients.txt says what each key means.
package clients

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Text holds the records. They are read at their first use.
//
//go:embed clients.txt
var Text string

// A Record is what is known of a client. A key may have any number of lines.
type Record struct {
	Name  string
	lines []string
}

// Each returns the records, in the order in which they are written.
var Each = sync.OnceValue(func() (records []Record) {
	for line := range strings.Lines(Text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			records = append(records, Record{Name: strings.Trim(line, "[]")})
		default:
			last := &records[len(records)-1]
			last.lines = append(last.lines, line)
		}
	}
	return records
})

// All returns one record that holds the lines of every client.
var All = sync.OnceValue(func() (all Record) {
	for _, r := range Each() {
		all.lines = append(all.lines, r.lines...)
	}
	return all
})

// Lines returns what follows the key in each of its lines.
func (r Record) Lines(key string) (values []string) {
	key += " "
	for _, line := range r.lines {
		if value, ok := strings.CutPrefix(line, key); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// Value returns the text of a key, which is "" if the record lacks it.
func (r Record) Value(key string) string { return strings.Join(r.Lines(key), " ") }

// Rows returns a key's lines, each split at white space.
func (r Record) Rows(key string) (rows [][]string) {
	for _, line := range r.Lines(key) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

// Words returns the words of a key's lines, each once.
func (r Record) Words(key string) (words []string) {
	for word := range strings.FieldsSeq(r.Value(key)) {
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
