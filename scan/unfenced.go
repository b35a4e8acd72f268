package scan

import (
	"sort"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

var (
	shebangLine = text.Lazy(`(?m)^#!/`)
	// endOfScript matches a closing tag, or a fence.
	endOfScript = text.Lazy("(?m)^(?:[\\[<]/\\w+[\\]>]|```)")
)

// unfencedScripts returns the scripts that a document holds with no fence around them, each from its shebang on.
func unfencedScripts(f *fact.File, blocks []text.Block, step fact.Context) (scripts []fact.Code) {
	if !strings.Contains(f.Text, "\n#!/") {
		return nil
	}
	end := 0
	for _, shebang := range shebangLine().FindAllStringIndex(f.Text, -1) {
		start := shebang[0]
		i := sort.Search(len(blocks), func(i int) bool { return blocks[i].End > start })
		if start < end || i < len(blocks) && blocks[i].Start <= start && blocks[i].Kind == text.Fence {
			continue
		}
		end = len(f.Text)
		if closing := endOfScript().FindStringIndex(f.Text[start:]); closing != nil {
			end = start + closing[0]
		}
		if language := walk.LanguageOfShebang(f.Text[start:end]); language.IsCommands() || language.IsSource() {
			scripts = append(scripts, fact.Code{Snippet: f.Span(start, end).Snippet(), Language: language, Context: step})
		}
	}
	return scripts
}
