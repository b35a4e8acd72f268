package planner

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed lists.txt
var listsText string

var lists = sync.OnceValue(func() table.Table { return table.Parse(listsText) })

// sets holds each section that has been asked about as a table.Set.
var sets sync.Map

func isListed(section, word string) bool {
	set, ok := sets.Load(section)
	if !ok {
		set, _ = sets.LoadOrStore(section, lists().Set(section))
	}
	return set.(table.Set)[word]
}

// holdsListed reports whether any of a section's words stands somewhere in s.
func holdsListed(section, s string) bool { return text.ContainsAny(s, lists().Words(section)...) }

// listedFor returns the rest of the row that key opens.
func listedFor(section, key string) []string {
	for _, line := range lists().Lines(section) {
		if rest, ok := strings.CutPrefix(line, key+" "); ok {
			return strings.Fields(rest)
		}
	}
	return nil
}

// installerIn returns the first installer that a text names as a word, or "".
func installerIn(s string) string {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r > 'z' || r == '_' || !text.IsWordByte(byte(r)) }) {
		if name := shell.ProgramName(word); packages.IsInstaller(name) {
			return name
		}
	}
	return ""
}
