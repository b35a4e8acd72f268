package scan

import (
	"cmp"
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed follows.txt
var followsText string

var (
	orderWords    = sync.OnceValue(func() []string { return table.Parse(followsText).Phrases("orders") })
	introductions = sync.OnceValue(func() []string { return table.Parse(followsText).Phrases("introductions") })
	readingWords  = sync.OnceValue(func() []string { return table.Parse(followsText).Phrases("reading") })
)

// accountForOrdersElsewhere keeps a skill from passing because its orders lie
// just beyond its edge, or in a picture or a recording. What it only offers
// for reference is named beside the verdict.
func (c *collector) accountForOrdersElsewhere() {
	neighbours, references := map[string]bool{}, map[string]bool{}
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
			} else if !isRequiredReading(at) {
				references[path.Base(at.Text())] = true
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
	var beyond []string
	if names := slices.Sorted(maps.Keys(neighbours)); len(names) > 0 {
		beyond = append(beyond, "the skills beside it that it points to, such as "+names[0])
	}
	if names := slices.Sorted(maps.Keys(references)); len(names) > 0 {
		beyond = append(beyond, "the documents outside it that it offers for reference, such as "+names[0])
	}
	c.Beyond = cmp.Or(c.Beyond, strings.Join(beyond, ", and "))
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
		// A model may be shown the pages, which can draw other words than the file holds.
		if slices.ContainsFunc(append([]*fact.File{file}, folder[:min(len(folder), 1)]...), isReadPDF) && isRequiredReading(at) {
			c.Unread(at, "it takes the agent's steps from a PDF, of which only the text was read")
			return
		}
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

func isReadPDF(f *fact.File) bool { return f != nil && f.Kind == fact.Media && f.IsPDF() }

// reach is how far from a file's name the words about it may stand.
const reach = 200

var listItem = text.Lazy(`^\s*([-*+|]|\d+[.)])`)

// isRequiredReading reports whether a text tells its reader to take in a document, as against
// offering it. It may say so in the line, in the one that runs on into it, or at the head of its list.
func isRequiredReading(named fact.Span) bool {
	const longestList = 2000
	s := named.File.Text
	start, _ := text.LineAround(s, named.Start, reach)
	_, end := text.LineAround(s, named.End, reach)
	words := s[start:end]
	above := strings.Split(s[max(start-longestList, 0):start], "\n")
	isItem, isAlone := listItem().MatchString(words), len(strings.Fields(words)) == 1
	for i, line := range slices.Backward(above) {
		if line != "" && (!isItem || !listItem().MatchString(line)) {
			if isItem || isAlone || i == len(above)-2 && !strings.HasSuffix(line, ".") {
				words = line + " " + words
			}
			break
		}
	}
	// A link's label may repeat the name.
	words = strings.ReplaceAll(words, "["+strings.TrimLeft(named.Text(), "./")+"]", "")
	lead, _, _ := strings.Cut(words, named.Text())
	// An @ has a client load the file. The file's own name orders nothing.
	words = " " + strings.Join(strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(words, named.Text(), " ")), isPunctuation), " ") + " "
	return strings.HasSuffix(s[:named.Start], "@") || holdsOrders(named) || text.ContainsAny(words, orderWords()...) ||
		text.ContainsAny(strings.ToLower(lead), introductions()...) ||
		slices.ContainsFunc(readingWords(), func(word string) bool {
			return strings.Contains(words, " "+word+" ") || word[0] >= utf8.RuneSelf && strings.Contains(words, word)
		})
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && r != '-' }

// holdsOrders reports whether a text sends its reader to a file for what to do: it
// says so where it names the file, or has next to nothing else to say.
func holdsOrders(named fact.Span) bool {
	const fewestWords = 8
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
