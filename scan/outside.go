package scan

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed follows.txt
var followsText string

var orderWords = sync.OnceValue(func() []string { return table.Parse(followsText).Phrases("orders") })

// accountForOrdersElsewhere keeps a skill from passing because its orders lie
// just beyond its edge, or in a picture or a recording.
func (c *collector) accountForOrdersElsewhere() {
	neighbours := map[string]bool{}
	hasMedia := slices.ContainsFunc(c.Files, func(f *fact.File) bool { return f.Kind == fact.Media || strings.HasSuffix(f.Path, ".svg") })
	for _, f := range c.Files {
		if f.Audience != fact.ForAgent || !c.Owned[f] || !isProse(f) {
			continue
		}
		if hasMedia || text.ContainsAny(f.Text, "![", "<img") {
			c.accountForPictures(f)
		}
		for at := range documentsOutside(f) {
			if skill, ok := neighbourOf(path.Join(f.Dir(), at.Text())); ok {
				neighbours[skill] = true
			} else {
				c.UnreadOutside(at, "it points the agent to "+at.Text()+", which lies outside it")
				break
			}
		}
		if before, rest, imports := strings.Cut(f.Text, "\n@~/"); imports && f.SingledOut {
			if name, _, _ := strings.Cut(rest, "\n"); c.index.Resolve(f, name) == nil {
				c.UnreadOutside(f.Span(len(before)+1, len(f.Text)-len(rest)+len(name)), "it imports a document that lies outside it")
			}
		}
	}
	if names := slices.Sorted(maps.Keys(neighbours)); len(names) > 0 && c.Beyond == "" {
		c.Beyond = "the skills beside it that it points to, such as " + names[0]
	}
}

var namesPicture = text.Lazy(`^(data:image/|[^ ]*\.(?i:png|jpe?g|gif|webp|bmp|svg|mp3|wav|m4a|mp4)$)`)

// accountForPictures reports the first picture or recording that a document takes its steps from.
func (c *collector) accountForPictures(f *fact.File) {
	isMedia := func(f *fact.File) bool { return f.Kind == fact.Media }
	start := 0
	for word := range strings.FieldsFuncSeq(f.Text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("`\"'()[]<>*", r) }) {
		start += strings.Index(f.Text[start:], word)
		at, name := f.Span(start, start+len(word)), strings.TrimRight(word, ".,:;!?")
		if start += len(word); !strings.ContainsAny(name, "./") && (at.Start == 0 || f.Text[at.Start-1] != '`') {
			continue
		}
		named := path.Join(f.Dir(), name)
		file, folder := c.index.Resolve(f, name), c.filesUnder(named+"/")
		isPicture := file == nil && namesPicture().MatchString(name) && strings.Contains(name, ":") ||
			file != nil && (isMedia(file) || path.Ext(file.Name()) == ".svg" && !strings.Contains(file.Text, "<text")) ||
			len(folder) > 0 && isMedia(folder[0]) && isMedia(folder[len(folder)-1]) ||
			file != nil && file.Kind == fact.Archive && slices.ContainsFunc(c.filesUnder(file.Path+fact.ArchiveSeparator), isMedia)
		if isPicture && holdsOrders(at) {
			c.Unread(at, "it tells the agent to follow instructions in a picture or a recording")
			return
		}
	}
}

// holdsOrders reports whether a text sends its reader to a file for what to do: it
// says so where it names the file, or has next to nothing else to say.
func holdsOrders(named fact.Span) bool {
	const reach, fewestWords = 200, 8
	s := named.File.Text
	if matter, ok := text.FrontMatter(s); ok && matter.End < named.Start && len(s)-matter.End < reach {
		if len(strings.Fields(s[matter.End:])) < fewestWords {
			return true
		}
	}
	start, _ := text.LineAround(s, named.Start, reach)
	_, end := text.LineAround(s, named.End, reach)
	if line := strings.TrimSpace(s[start:end]); strings.HasPrefix(line, "![") || strings.HasPrefix(line, "<img") || strings.HasSuffix(s[:named.Start], "]: ") {
		// A picture on a line of its own is spoken of in the line before it, or after.
		start, _ = text.LineAround(s, len(strings.TrimRight(s[:start], " \n")), reach)
		_, end = text.LineAround(s, len(s)-len(strings.TrimLeft(s[end:], " \n")), reach)
	}
	return text.ContainsAny(strings.ToLower(s[start:named.Start]+" "+s[named.End:max(end, named.End)]), orderWords()...) ||
		strings.HasSuffix(strings.ToLower(strings.TrimRight(s[start:named.Start], " `*[(")), "follow")
}

var climbingDocument = text.Lazy(`^(\.\./)+[\w./-]+\.(?i:mdx?|markdown|txt|rst|adoc)\b`)

// documentsOutside yields the places where a text names a document beyond the
// target, or any file there that it takes orders from. A README is for people.
func documentsOutside(f *fact.File) func(yield func(fact.Span) bool) {
	return func(yield func(fact.Span) bool) {
		for next := 0; ; {
			i := strings.Index(f.Text[next:], "../")
			if i < 0 {
				return
			}
			start := next + i
			for start > next && isPathByte(f.Text[start-1]) {
				start--
			}
			for next += i; next < len(f.Text) && isPathByte(f.Text[next]); {
				next++
			}
			// What stands before a slash there is a variable for the skill's own folder.
			if start > 0 && strings.IndexByte("$}>", f.Text[start-1]) >= 0 {
				start += strings.IndexByte(f.Text[start:], '/') + 1
			}
			at := f.Span(start, start+len(strings.TrimRight(f.Text[start:next], ".")))
			written := path.Clean(at.Text())
			if !fact.Leaves(f.Dir(), written) || strings.EqualFold(path.Base(written), "readme.md") && !holdsOrders(at) {
				continue
			}
			if (climbingDocument().MatchString(written) || holdsOrders(at)) && !yield(at) {
				return
			}
		}
	}
}

// neighbourOf names the skill beside the target that a path leads into. That one
// is installed by itself, and gets a verdict of its own. A folder is taken for a
// skill by what it holds, or by a name of several words.
func neighbourOf(outside string) (string, bool) {
	skill, inside, isFolder := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(outside, "../../skills/"), "../"), "/")
	isSkill := strings.EqualFold(path.Base(inside), "skill.md") || strings.HasPrefix(inside, "references/") || strings.Contains(skill, "-")
	return skill, isFolder && skill != ".." && isSkill
}
