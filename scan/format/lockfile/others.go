package lockfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// These read the lockfiles of the ecosystems whose packages are only checked for reports of malware.

func (l *Lockfile) readCargo(root *document.Value) {
	for entry := range root.Get("package").Items() {
		name := entry.Get("name").Snippet()
		if address, isGit := strings.CutPrefix(entry.Get("source").String(), "git+"); isGit {
			l.elsewhere(pinnedAddress(address, "", true), name.At)
		} else if address != "" { // with no source, it is the project's own
			l.enter(name.Text, entry.Get("version").String(), name.At)
		}
	}
}

func (l *Lockfile) readComposer(root *document.Value) {
	for _, entry := range append(root.Select("packages.*"), root.Select("packages-dev.*")...) {
		l.enter(entry.Get("name").String(), entry.Get("version").String(), entry.Get("name").Snippet().At)
	}
}

func (l *Lockfile) readNuGet(root *document.Value) {
	for _, entry := range root.Select("dependencies.*.*") {
		l.enter(entry.Key, entry.Get("resolved").String(), entry.KeyAt)
	}
}

var (
	lockedGem     = text.Lazy(`(?m)^    ([\w.-]+) \((\d[\w.]*)`)
	gemRepository = text.Lazy(`(?m)^GIT\r?\n  remote: (\S+)\s+revision: (\w+)`)
)

func (l *Lockfile) readBundler() error {
	for _, m := range gemRepository().FindAllStringSubmatchIndex(l.File.Text, -1) {
		l.elsewhere(pinnedAddress(l.File.Text[m[2]:m[3]], l.File.Text[m[4]:m[5]], false), l.File.Span(m[2], m[3]))
	}
	for _, m := range lockedGem().FindAllStringSubmatchIndex(l.File.Text, -1) {
		l.enter(l.File.Text[m[2]:m[3]], l.File.Text[m[4]:m[5]], l.File.Span(m[2], m[3]))
	}
	if !strings.Contains(l.File.Text, "DEPENDENCIES") {
		return errUnknownFormat
	}
	return nil
}

// goWord matches a word of a go.mod, which may be quoted, or a comment.
var goWord = text.Lazy(`//.*|"(?:[^"\\]|\\.)*"|[()]|(?:[^\s()"/]|/[^\s()"/])+`)

// readGo reads the modules that a go.mod requires, and those that it puts in their place.
func (l *Lockfile) readGo() error {
	var block []string
	err := errUnknownFormat
	for _, line := range l.File.Snippet().Lines() {
		words := slices.Clone(block)
		for _, word := range goWord().FindAllString(line.Text, -1) {
			if !strings.HasPrefix(word, "//") {
				unquoted, _ := strconv.Unquote(word)
				words = append(words, cmp.Or(unquoted, word))
			}
		}
		switch n := len(words); {
		case n == 2 && words[1] == "(":
			block = words[:1]
		case n > 1 && words[1] == ")", n > 1 && words[1] == "(":
			block = nil
		case n > 1 && words[0] == "module":
			err = nil
		case n == 3 && words[0] == "require", n > 3 && words[0] == "replace" && words[n-3] == "=>":
			l.enter(words[n-2], words[n-1], line.Trimmed().At)
		}
	}
	return err
}
