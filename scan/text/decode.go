// Package text holds what every reader of text shares: decoding, the literal
// prefilter, Markdown structure, folding of disguised letters, and secrets.
package text

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into text with LF line ends. A byte order mark
// picks UTF-16; anything else is taken as UTF-8, bad bytes and all. Plain ASCII
// behind a false mark, and UTF-16 with no mark, are added at the end.
// The text may share data's memory, so
// nothing may write to data afterwards.
func Decode(data []byte) string {
	if HasBOM(data) {
		plain := plainRuns(data)
		// The decoders replace what they cannot read, and never fail.
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		data = append(data, plain...)
	} else if wide, ok := fromUTF16(data); ok {
		data = slices.Concat(data, []byte("\n"), wide)
	}
	s := strings.ReplaceAll(unsafe.String(unsafe.SliceData(data), len(data)), "\r\n", "\n")
	// Among LF line ends a lone CR stays, since a shell does not end a line at it.
	if !strings.Contains(s, "\n") {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	return s
}

// plainRuns returns, a line each, the phrases of single-byte ASCII in data that
// is marked as UTF-16. A shell ignores the mark, and would run them.
func plainRuns(data []byte) (runs []byte) {
	const shortest = 12
	if data[0] == 0xef {
		return nil
	}
	for run := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r > '~' || r < ' ' && r != '\t' }) {
		if len(run) >= shortest && bytes.ContainsAny(run, " \t$") {
			runs = append(append(runs, '\n'), run...)
		}
	}
	return runs
}

// HasBOM reports whether data opens with a UTF-8 or UTF-16 byte order mark.
func HasBOM(data []byte) bool {
	start := string(data[:min(len(data), 3)])
	return start == "\xef\xbb\xbf" || strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff")
}

// fromUTF16 decodes data that opens as UTF-16 does with no mark, which PowerShell writes and reads.
func fromUTF16(data []byte) ([]byte, bool) {
	if len(data) < 4 || data[0] == 0 || data[1] != 0 || data[3] != 0 {
		return data, false
	}
	plain, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	return plain, err == nil
}
