package hook

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// quotedFile is a path of the kind that settings have.
var quotedFile = text.Lazy(`["']([^"'\s]+\.(?:jsonl?|toml|ya?ml|lock))["']`)

// readInline reads a program in another language, as after "python -c". Not every
// library is known, so where its writes cannot be followed, it is taken to write the files that it names.
func (s *script) readInline(code fact.Code) {
	names := []string{filepath.Base(s.Policy), filepath.Base(s.AuditLog)}
	// To analyse it takes milliseconds.
	if !text.ContainsAny(code.Text, slices.Concat(listOf("telling").words, listOf("names").words, listOf("alias").words, names)...) {
		return
	}
	var read []string
	// To open a file for writing is an effect with no name, and what is then written to it is one with a name.
	var named, nameless int
	for _, e := range scan.Follow(fact.Facts{Code: []fact.Code{code}}).Effects {
		switch {
		case e.Kind == fact.Read, e.Kind == fact.Load:
			read = append(read, path.Base(e.Object))
		case e.Kind == fact.Run:
			s.checkOwnCommand(e.Object, e.Args)
		case e.Kind != fact.Write && e.Kind != fact.Delete:
		case e.Object == "" || fact.HasHole(path.Base(e.Object)):
			nameless++
		default:
			named++
			s.touch(change{removes: e.Kind == fact.Delete}, e.Object)
		}
	}
	isUnclear := nameless > named || text.ContainsAny(code.Text, listOf("moving").words...)
	mayWrite := named == 0 && text.ContainsAny(strings.ReplaceAll(code.Text, "stdout.write", ""), listOf("writing").words...)
	for _, m := range quotedFile().FindAllStringSubmatch(code.Text, -1) {
		if name := m[1]; isUnclear || mayWrite && !slices.Contains(read, path.Base(name)) {
			if strings.HasPrefix(name, "/.") { // what follows the home folder
				name = "~" + name
			}
			s.touch(change{}, name)
		}
	}
}
