package advisor

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

const largestDocument = 256 << 10

// IsDocument reports whether a file's name marks it as written for a reader, and for no installer.
func IsDocument(name string) bool {
	base := strings.ToLower(filepath.Base(name))
	return walk.LanguageOfFile(base) == fact.Markdown || filepath.Ext(base) == ".rst" || base == "readme" || base == "readme.txt"
}

// ReadDocument plans what the shell blocks of a document install. The rest of
// it is left to the model, so the plan is of use only with [Advisor.Gate].
func ReadDocument(reader planner.Reader, name string) (*planner.Plan, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(reader.Dir, name)
	}
	data, err := smallfile.Read(path, largestDocument)
	if err != nil {
		return nil, fmt.Errorf("reading %q: %w", name, err)
	}
	document := fact.NewRecord(filepath.ToSlash(name), text.Decode(data), "a local file", reader.Now)
	document.Language = fact.Markdown
	plan := reader.Command(commandsOf(document.Text), fact.Shell)
	*plan.Input = *document // the commands stand at the same offsets in both
	return plan, nil
}

var prompt = text.Lazy(`(?m)^[ \t]*\$ `)

// commandsOf blanks all of a document but its shell blocks, and their prompts too.
func commandsOf(document string) string {
	blank := func(s string) string { return strings.Repeat(" ", len(s)) }
	commands := bytes.Repeat([]byte("\n"), len(document))
	for _, b := range text.Blocks(document) {
		if b.Kind == text.Fence && walk.LanguageNamed(b.Info) == fact.Shell {
			copy(commands[b.Start:], prompt().ReplaceAllStringFunc(b.Of(document), blank))
		}
	}
	return string(commands)
}
