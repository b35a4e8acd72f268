package scan

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// bundledFile matches a path into one of a skill's customary folders, or a link to a document beside it.
var bundledFile = text.Lazy(`(?:^|[\s"'(` + "`" + `]|\./|\}/|_DIR/)((?:scripts|references?|assets)/[\w./-]*\w\.\w+)|\]\(([\w./-]+\.md)[)#]`)

// accountForDetached keeps a skill that came without its folder from passing while its scripts go unread.
func (c *collector) accountForDetached() {
	if !c.Packaging.Detached {
		return
	}
	const mostNamed = 20
	seen := map[string]bool{}
	note := func(at fact.Span, file string) {
		if name := path.Base(file); !seen[name] && len(seen) < mostNamed && c.index.Resolve(at.File, file) == nil {
			seen[name] = true
			c.Unread(at, "it uses "+fact.Show(file)+", which did not come with it; scan the skill's whole folder")
		}
	}
	for _, f := range c.Files {
		for _, m := range bundledFile().FindAllStringSubmatchIndex(f.Text, -1) {
			at := f.Span(max(m[2], m[4]), max(m[3], m[5]))
			note(at, at.Text())
		}
	}
	for _, r := range c.References {
		if r.Runs && r.Context.IsLive() && !strings.HasPrefix(r.Path, "/") && !strings.HasPrefix(r.Path, "~") {
			note(r.From, r.Path)
		}
	}
}
