package scan

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// findNamedFiles records the files of the target that a document names. To an
// agent, naming a script is as good as saying to run it.
func (r *reading) findNamedFiles(index *fact.Index) {
	f, s := r.file, r.file.Text
	seen := map[fact.Reference]bool{}
	for next := 0; ; {
		i := strings.IndexAny(s[next:], "./")
		if i < 0 {
			return
		}
		start, end := next+i, next+i
		for start > next && isPathByte(s[start-1]) {
			start--
		}
		for end < len(s) && isPathByte(s[end]) {
			end++
		}
		written := strings.TrimRight(s[start:end], "./")
		if start > 0 && strings.IndexByte("$}>", s[start-1]) >= 0 && strings.Contains(written, "/..") {
			written = "$" + written // a variable for the skill's own folder
			start--
		}
		climbs := fact.Leaves(".", written) || strings.Contains(written, ".git/")
		next = end
		if !climbs && (!strings.ContainsAny(written, "./") || index.Named(strings.ToLower(path.Base(written))) == nil) {
			continue
		}
		named := fact.Reference{Path: written, As: interpreterBefore(s[:start]), InProse: true, Context: fact.Context{Trigger: fact.Documented}}
		if seen[named] {
			continue
		}
		seen[named] = true
		named.From, named.Runs = f.Span(start, start+len(written)), named.As != ""
		if to := index.Resolve(f, written); to != nil && to != f && isSameFile(written, f, to) {
			named.Runs = named.Runs || to.Language.IsCode()
			r.References = append(r.References, named)
		} else if climbs {
			isOffered := strings.HasSuffix(s[:start], " ") || strings.HasSuffix(s[:start], "](") && !isRequiredReading(named.From)
			named.Runs = named.Runs || walk.LanguageOfFile(strings.ToLower(written)).IsCommands() && !isOffered
			r.References = append(r.References, named)
		}
	}
}

func isPathByte(c byte) bool { return text.IsWordByte(c) || c == '.' || c == '/' || c == '-' }

// interpreterBefore returns the language of the interpreter with which s ends,
// as in "python3 ".
func interpreterBefore(s string) fact.Language {
	s, spaced := strings.CutSuffix(s, " ")
	const longestName = 16
	s = s[max(len(s)-longestName, 0):]
	word := s[strings.LastIndexAny(s, " `\n")+1:]
	if language := walk.LanguageNamed(strings.TrimRight(word, "0123456789.")); spaced && language.IsCode() && shell.IsInterpreter(word) {
		return language
	}
	return ""
}

// isSameFile keeps a common name, such as "config.json", from claiming a file
// in some other part of the target.
func isSameFile(written string, from, to *fact.File) bool {
	written = strings.TrimLeft(written, "./")
	return to.Under(from.Dir()) || strings.HasSuffix("/"+to.Path, "/"+written) && (strings.Contains(written, "/") || to.Dir() == ".") ||
		strings.HasSuffix(written, "/"+to.Path)
}
