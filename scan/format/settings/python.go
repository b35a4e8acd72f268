package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// PipConf reads what pip.conf files, weakest first, set for a command such as "install".
// The command's own section beats the global one, whichever file each is in.
func PipConf(command string, files ...fact.Snippet) []Entry {
	sections := map[string][]Entry{}
	for _, file := range files {
		section, depth := "", -1 // a line that is indented deeper than the last key continues its value
		for _, line := range file.Lines() {
			content := strings.TrimSpace(line.Text)
			indent, entries := strings.Index(line.Text, content), sections[section]
			switch i := strings.IndexAny(content, "=:"); {
			case content[0] == '#' || content[0] == ';':
			case depth >= 0 && indent > depth:
				last := &entries[len(entries)-1]
				if last.Value.Text != "" {
					sections[section] = append(entries, *last)
					last = &sections[section][len(entries)]
				}
				last.Value = placed(content, line)
			case content[0] == '[':
				section, _, _ = strings.Cut(content[1:], "]")
				depth = -1
			case i > 0:
				key := strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(content[:i])), "_", "-"), "--")
				sections[section], depth = append(entries, Entry{key, placed(strings.TrimSpace(content[i+1:]), line)}), indent
			}
		}
	}
	return slices.Concat(sections["DEFAULT"], sections["global"], sections[command])
}

// Indexes are the Python indexes that some settings name.
type Indexes struct {
	// Primary takes the place of PyPI.
	Primary fact.Snippet
	Extra   []fact.Snippet
	// Links is where a list of links is named, if one is.
	Links fact.Span
}

// PipIndexes picks the indexes out of pip's settings.
func PipIndexes(entries []Entry) Indexes {
	x := Indexes{Primary: Last(entries, "index-url"), Links: Last(entries, "find-links").At}
	for _, e := range entries {
		for address := range strings.FieldsSeq(e.Value.Text) {
			if e.Key == "extra-index-url" {
				x.Extra = append(x.Extra, placed(address, e.Value))
			}
		}
	}
	return x
}

// AddUV reads a table of uv's settings, of which the first that names a primary index counts.
func (x *Indexes) AddUV(table *document.Value) {
	for index := range table.Get("index").Items() {
		switch url := index.Get("url").Snippet(); {
		case index.Get("format").String() == "flat":
			x.Links = url.At
		case index.Get("default").String() == "true":
			x.Primary = cmp.Or(x.Primary, url)
		case index.Get("explicit").String() != "true":
			x.Extra = append(x.Extra, url)
		}
	}
	x.Primary = cmp.Or(x.Primary, table.Get("index-url").Snippet())
	for url := range table.Get("extra-index-url").Items() {
		x.Extra = append(x.Extra, url.Snippet())
	}
	if links := table.Get("find-links"); links != nil {
		x.Links = links.KeyAt
	}
}

// Unnamed cuts the name off uv's NAME=URL.
func Unnamed(index fact.Snippet) fact.Snippet {
	if name, _, isNamed := strings.Cut(index.Text, "="); isNamed && !strings.Contains(name, "/") {
		return index.Slice(len(name)+1, len(index.Text))
	}
	return index
}
