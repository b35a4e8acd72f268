// Package secret finds the credentials in a text, for every output and stored file.
//
// It goes by structure: a token's shape, a login in an address, or a value in a
// place, such as after a name, after a flag or in a block of headers. The place
// says how much a value must look like a secret to be taken for one. A name, a
// flag or a program that no list knows errs toward masking. What a reader needs
// in order to judge a finding stays: hosts, paths, packages, references to
// variables, commands and sentences.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/text"
)

// A Match is where a secret stands.
type Match struct {
	text.Range
	// Sure is set if its shape or its place is a credential's. Otherwise it may be a plain value.
	Sure bool
}

// Find returns the secrets in any text, in order and apart.
func Find(s string) []Match { return (&finder{s: s}).run() }

// Mask replaces the secrets in any text with stars, byte for byte, so that offsets hold.
func Mask(s string) string { return star(s, Find(s)) }

// MaskCommand is [Mask] for a command line, where an operand that looks like a password is taken for one.
func MaskCommand(s string) string { return Known(nil).MaskCommand(s) }

// Holds reports whether s surely holds a secret.
func Holds(s string) bool { return slices.ContainsFunc(Find(s), func(m Match) bool { return m.Sure }) }

// InArgv returns the secrets in each word of a server's launch. There, any value
// in a query may be one, and so may whatever looks generated.
func InArgv(argv []string) [][]Match {
	var line strings.Builder
	starts := make([]int, len(argv))
	for i, word := range argv {
		starts[i] = line.Len() + 1
		line.WriteString(string(wordQuote) + strings.ReplaceAll(word, string(wordQuote), "?") + string(wordQuote) + " ")
	}
	byWord := make([][]Match, len(argv))
	for _, m := range (&finder{s: line.String(), isCommand: true}).run() {
		next, _ := slices.BinarySearch(starts, m.Start+1)
		i := max(next-1, 0)
		if m.Start, m.End = max(m.Start-starts[i], 0), min(m.End-starts[i], len(argv[i])); m.Start < m.End {
			byWord[i] = append(byWord[i], m)
		}
	}
	for i, word := range argv {
		f := finder{s: word, found: byWord[i]}
		f.unnamed()
		byWord[i] = merged(f.found)
	}
	return byWord
}

// InVariable returns the secrets in the value of an environment variable, or of a header.
func InVariable(name, value string) []Match {
	f := finder{s: value}
	if place := placeInBlock(name); isOpaque(value) {
		f.add(0, len(value), true)
	} else {
		f.offer(text.Range{End: len(value)}, place)
	}
	return f.run()
}

// A finder collects the secrets of one text.
type finder struct {
	s         string
	isCommand bool
	found     []Match
	// lookedAhead counts the bytes that were read in search of where a value ends.
	lookedAhead int
}

// straightened has a message's quotation read as a string, and never as the value of the words before it. It keeps every offset.
var straightened = strings.NewReplacer("“", `; "`, "”", `"  `)

func (f *finder) run() []Match {
	written := f.s
	if text.ContainsAny(f.s, "“", "”") {
		f.s = straightened.Replace(f.s)
	}
	f.shapes()
	f.logins()
	f.pairs()
	f.words()
	f.standardInput()
	for i := range f.found {
		m := &f.found[i] // it may reach into a straightened quote
		for m.Start > 0 && !utf8.RuneStart(written[m.Start]) && written[m.Start] != f.s[m.Start] {
			m.Start--
		}
		for m.End < len(written) && !utf8.RuneStart(written[m.End]) && written[m.End] != f.s[m.End] {
			m.End++
		}
	}
	return merged(f.found)
}

func (f *finder) add(start, end int, sure bool) {
	if start < end {
		f.found = append(f.found, Match{text.Range{Start: start, End: end}, sure})
	}
}

// merged joins the matches that overlap.
func merged(all []Match) (apart []Match) {
	slices.SortFunc(all, func(a, b Match) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	for _, m := range all {
		if last := len(apart) - 1; last >= 0 && m.Start < apart[last].End {
			apart[last].End, apart[last].Sure = max(apart[last].End, m.End), apart[last].Sure || m.Sure
		} else {
			apart = append(apart, m)
		}
	}
	return apart
}

func star(s string, matches []Match) string {
	if len(matches) == 0 {
		return s
	}
	masked := []byte(s)
	for _, m := range matches {
		copy(masked[m.Start:], strings.Repeat("*", m.End-m.Start))
	}
	return string(masked)
}
