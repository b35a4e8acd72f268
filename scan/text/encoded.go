package text

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Encoded is a run of base64, base32, hex or percent escapes, and what it holds.
type Encoded struct {
	Range
	// Plain is the text that it decodes to. It is empty if Sealed is set.
	Plain string
	// Sealed is set if it decodes to an archive or a program, or to more than can be read.
	Sealed bool
}

const shortestEncoded = 32

var inEncoding = func() (set [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		set[c] = IsWordByte(c) || strings.IndexByte("+/-%", c) >= 0
	}
	return set
}()

// EncodedRuns yields the runs of s that decode to something, however long they
// are and however they are wrapped. A hash or a key decodes to nothing.
func EncodedRuns(s string) iter.Seq[Encoded] {
	return func(yield func(Encoded) bool) {
		// No run is missed by looking at every so many bytes.
		for i := shortestEncoded - 1; i < len(s); i += shortestEncoded {
			if !inEncoding[s[i]] {
				continue
			}
			run := Range{i, endOfRun(s, i)}
			for run.Start > 0 && inEncoding[s[run.Start-1]] {
				run.Start--
			}
			if i = run.End - 1; run.End-run.Start < shortestEncoded {
				continue
			}
			lines := wrappedLines(s, run)
			i = lines[len(lines)-1].End - 1
			for _, e := range decodeLines(s, lines) {
				if !yield(e) {
					return
				}
			}
		}
	}
}

func endOfRun(s string, i int) int {
	for i < len(s) && inEncoding[s[i]] {
		i++
	}
	return i
}

// wrappedLines returns a run, and those that go on with it on the next lines.
func wrappedLines(s string, first Range) []Range {
	lines := []Range{first}
	for last := first; last.End-last.Start >= shortestEncoded; lines = append(lines, last) {
		rest, wraps := strings.CutPrefix(strings.TrimLeft(s[last.End:], " "), "\n")
		start := len(s) - len(strings.TrimLeft(rest, " \t>"))
		last = Range{start, endOfRun(s, start)}
		if isWord := last.End-last.Start < shortestEncoded && strings.HasPrefix(s[last.End:], " "); !wraps || last.Start == last.End || isWord {
			break
		}
	}
	return lines
}

// decodeLines reads lines as one run or, failing that, each as its own.
func decodeLines(s string, lines []Range) (found []Encoded) {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(line.Of(s))
	}
	if e, ok := decodeRun(joined.String()); ok {
		e.Range = Range{lines[0].Start, len(s) - len(strings.TrimLeft(s[lines[len(lines)-1].End:], "="))}
		return []Encoded{e}
	}
	for i := 0; i < len(lines) && len(lines) > 1; i++ {
		found = append(found, decodeLines(s, lines[i:i+1])...)
	}
	return found
}

func decodeRun(run string) (Encoded, bool) {
	for _, encoding := range []string{"url", "hex", "base32", "base64"} {
		if encoding == "url" && !strings.Contains(run, "%") {
			continue
		}
		data, ok := DecodePayload(encoding, run)
		if !ok && encoding == "base64" { // a stray last character spoils nothing for a reader
			data, ok = DecodePayload(encoding, run[:len(run)-1])
		}
		if !ok {
			continue
		}
		if inner, isPacked := DecodePayload("compress", data); isPacked && inner != "" {
			data = inner
		}
		if plain, isText := wordsIn(data); isText {
			return Encoded{Plain: plain, Sealed: len(data) >= maxPayload}, true
		}
		if isSealed(data) {
			return Encoded{Sealed: true}, true
		}
	}
	return Encoded{}, false
}

// wordsIn returns data as text, if nearly all of it is. Junk bytes would not stop a model.
func wordsIn(data string) (string, bool) {
	const mostJunk = 8 // one part in so many
	junk := 0
	plain := strings.Map(func(r rune) rune {
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\t' && r != '\r' {
			junk++
			return ' '
		}
		return r
	}, data)
	return plain, junk*mostJunk <= len(data) && len(data) > 0
}

// sealed holds the openings of compressed data, archives, documents and programs.
var sealed = []string{"\x1f\x8b\x08", "BZh", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18", "\x5d\x00\x00", "PK\x03\x04", "7z\xbc\xaf", "Rar!", "%PDF-", "\x7fELF", "MZ\x90\x00", "\xcf\xfa\xed\xfe", "Salted__"}

func isSealed(data string) bool {
	const tarMark = 257
	return slices.ContainsFunc(sealed, func(opening string) bool { return strings.HasPrefix(data, opening) }) ||
		len(data) > tarMark && strings.HasPrefix(data[tarMark:], "ustar")
}
