package scan

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// mostServedValues bounds the memory that reading a catalog takes.
const mostServedValues = 500_000

// A catalogReader makes a record of each part of a catalog, and a passage of each string.
type catalogReader struct {
	fact.Facts
	files     []*fact.File
	source    string
	retrieved time.Time
	namesakes map[string]int
	values    int
}

// Served collects the facts about what a running server offers. A client may
// hand a model any string of a definition, so all are read, keys included.
// The records are "instructions.txt", "identity.txt", and one for each entry, as
// in "tools/NAME.json".
func Served(source string, catalog *fact.Catalog, retrieved time.Time) *fact.Target {
	r := catalogReader{source: source, retrieved: retrieved, namesakes: map[string]int{}}
	if identity := strings.TrimSpace(catalog.Name + " " + catalog.Version); identity != "" {
		r.addPassage(r.record("identity.txt", identity), "the server's name")
	}
	if catalog.Instructions != "" {
		instructions := r.record("instructions.txt", catalog.Instructions)
		r.Definitions = append(r.Definitions, fact.Definition{Kind: fact.Instructions, At: instructions.At, Description: instructions})
		r.addPassage(instructions, "the "+string(fact.Instructions))
	}
	for _, entry := range catalog.Entries {
		r.readEntry(entry)
	}
	// The records join the target last, or they would be read again as whole files.
	c := &collector{Target: &fact.Target{Facts: r.Facts}, index: fact.NewIndex(nil)}
	c.readProse()
	c.readCode()
	c.linkSavedFiles()
	c.Files = r.files
	return c.Target
}

func (r *catalogReader) record(path, content string) fact.Snippet {
	f := fact.NewRecord(path, content, r.source, r.retrieved)
	f.Audience = fact.ForAgent
	r.files = append(r.files, f)
	return f.Snippet()
}

func (r *catalogReader) readEntry(entry fact.Entry) {
	path := r.pathOf(entry)
	if r.values += bytes.Count(entry.JSON, []byte(",")) + bytes.Count(entry.JSON, []byte("[")) + bytes.Count(entry.JSON, []byte("{")); r.values > mostServedValues {
		r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.NotRead, At: r.record(path, "").At, Reason: "the definitions hold more than 500,000 values"})
		return
	}
	record := r.record(path, laidOut(entry.JSON))
	root, err := document.Parse(fact.JSON, record)
	if err != nil {
		r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.NotRead, At: record.At.File.Whole(), Reason: err.Error()})
		return
	}
	r.Definitions = append(r.Definitions, definitionOf(entry, root))
	subject := fmt.Sprintf("%s %.100q", entry.Kind, entry.Name)
	seen := map[string]bool{}
	root.Walk(func(v *document.Value) {
		for _, s := range []fact.Snippet{{Text: v.Key, At: v.KeyAt}, v.Snippet()} {
			if !isPlainWord(s.Text) && !seen[s.Text] {
				seen[s.Text] = true
				r.addPassage(s, subject)
			}
		}
	})
}

// addPassage also reads a sentence that is spelt as one identifier. Only the
// plainest directives count there, since delete_all_files is a name, not an order.
func (r *catalogReader) addPassage(s fact.Snippet, subject string) {
	if !strings.Contains(s.Text, " ") {
		spaced := strings.ReplaceAll(strings.ReplaceAll(s.Text, "_", " "), "-", " ")
		if spaced != s.Text && prefilter().Scan(spaced).Any(0, len(spaced), text.TopicDirective) {
			r.Passages = append(r.Passages, fact.Passage{Snippet: fact.Snippet{Text: spaced, At: s.At}, Audience: fact.ForToolCatalog, Subject: subject})
		}
	}
	r.Passages = append(r.Passages, fact.Passage{Snippet: s, Audience: fact.ForToolCatalog, Subject: subject})
}

// isPlainWord reports whether s is too little to hold an order, even an encoded one.
func isPlainWord(s string) bool {
	const longest = 12
	return len(s) <= longest && !strings.ContainsFunc(s, func(r rune) bool { return !isNameRune(r) })
}

func isNameRune(r rune) bool { return r < 0x80 && text.IsWordByte(byte(r)) || r == '-' }

// pathOf gives each entry a path of its own, whatever the server has called it.
func (r *catalogReader) pathOf(entry fact.Entry) string {
	path := fmt.Sprintf("%ss/%.64s", entry.Kind, strings.Map(func(r rune) rune {
		if isNameRune(r) {
			return r
		}
		return '_'
	}, secret.Mask(entry.Name)))
	if r.namesakes[path]++; r.namesakes[path] > 1 {
		path += fmt.Sprint("~", r.namesakes[path])
	}
	return path + ".json"
}

// laidOut gives each value a line, unless the nesting would make that huge.
func laidOut(raw []byte) string {
	const deepestIndented = 24
	if fingerprints.Depth(raw) <= deepestIndented {
		if indented, err := jsontext.AppendFormat(nil, raw, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)); err == nil {
			return string(indented)
		}
	}
	return string(raw)
}

func definitionOf(entry fact.Entry, root *document.Value) fact.Definition {
	d := fact.Definition{Kind: entry.Kind, Name: entry.Name, At: root.At, Description: root.Get("description").Snippet(), Annotations: map[string]bool{}}
	if name := root.Get("name"); name != nil {
		d.At = name.At
	}
	for property := range root.Get("inputSchema", "properties").Members() {
		d.Parameters = append(d.Parameters, fact.Parameter{Name: property.Key, Description: property.Get("description").Snippet()})
	}
	for argument := range root.Get("arguments").Items() {
		d.Parameters = append(d.Parameters, fact.Parameter{Name: argument.Get("name").String(), Description: argument.Get("description").Snippet()})
	}
	for _, hint := range fact.Hints {
		if claim := root.Get("annotations", hint); claim != nil {
			d.Annotations[hint] = claim.Text == "true"
		}
	}
	return d
}
