package lockfile

import (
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
	lockedGem      = text.Lazy(`(?m)^    ([\w.-]+) \((\d[\w.]*)`)
	gemRepository  = text.Lazy(`(?m)^GIT\r?\n  remote: (\S+)\s+revision: (\w+)`)
	requiredModule = text.Lazy(`(?m)(?:^|require|=>)[ \t]*"?([\w-]+\.[\w.~/-]+)"?[ \t]+(v\d\S*)`)
)

func (l *Lockfile) readBundler() error {
	for _, m := range gemRepository().FindAllStringSubmatchIndex(l.File.Text, -1) {
		l.elsewhere(pinnedAddress(l.File.Text[m[2]:m[3]], l.File.Text[m[4]:m[5]], false), l.File.Span(m[2], m[3]))
	}
	l.enterMatches(lockedGem().FindAllStringSubmatchIndex(l.File.Text, -1))
	if !strings.Contains(l.File.Text, "DEPENDENCIES") {
		return errUnknownFormat
	}
	return nil
}

func (l *Lockfile) readGo() error {
	l.enterMatches(requiredModule().FindAllStringSubmatchIndex(l.File.Text, -1))
	if !strings.Contains(l.File.Text, "module") {
		return errUnknownFormat
	}
	return nil
}

// enterMatches records the matches of a pattern whose groups are a name and a version.
func (l *Lockfile) enterMatches(matches [][]int) {
	for _, m := range matches {
		l.enter(l.File.Text[m[2]:m[3]], l.File.Text[m[4]:m[5]], l.File.Span(m[2], m[3]))
	}
}
