package serverlist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A draft is a config's text, with its own line ends, and the entries in it.
type draft struct {
	*Config
	text    string
	entries []manifest.Entry
	// unread are the parts in no known shape, named by their lines.
	unread  []Skip
	hasCRLF bool
}

func (c *Config) draft(content string) (draft, error) {
	f := &fact.File{Path: c.Alias, Kind: fact.Text, Language: c.language(), Text: content}
	read := manifest.Read(f)
	c.parsed += len(content)
	f.Path = "."
	d := draft{Config: c, text: content, entries: read.Entries, hasCRLF: strings.Contains(content, "\r\n")}
	slices.SortStableFunc(read.Gaps, func(a, b fact.Gap) int { return cmp.Compare(a.At.Start, b.At.Start) })
	number, counted := 1, 0
	for _, gap := range read.Gaps {
		number, counted = number+strings.Count(content[counted:gap.At.Start], "\n"), gap.At.Start
		line := fmt.Sprint("line ", number)
		if len(d.entries) > 0 {
			d.unread = append(d.unread, Skip{line, gap.Reason})
			continue
		}
		if gap.At.End > 0 {
			gap.Reason = line + ": " + gap.Reason
		}
		return d, fmt.Errorf("reading config %q: %s", c.Path, secret.Mask(gap.Reason))
	}
	return d, nil
}

// An edit replaces a range of a draft's text.
type edit struct {
	text.Range
	text string
}

func replace(start, end int, with string) edit { return edit{text.Range{Start: start, End: end}, with} }

var quoted = text.Lazy(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)

// token widens a scalar's or a key's place to take in its quotes.
func (d draft) token(at fact.Span) text.Range {
	for _, start := range []int{max(at.Start-1, 0), at.Start} {
		if length := len(quoted().FindString(d.text[start:])); length > 0 && d.language() != fact.TOML {
			return text.Range{Start: start, End: start + length}
		}
	}
	return text.Range{Start: at.Start, End: at.End}
}

// written returns a scalar as it is spelt in the file.
func (d draft) written(v *document.Value) string { return d.token(v.At).Of(d.text) }

func quote(words ...string) (spelt []string) {
	for _, word := range words {
		spelt = append(spelt, rawjson.Quote(word))
	}
	return spelt
}

// lineReach bounds the search for a line's ends, since a whole config may be on one.
const lineReach = 4 << 10

// lineBefore returns the line end that precedes an offset, and the text between the two.
func (d draft) lineBefore(offset int) (lineEnd, lead string) {
	start, _ := text.LineAround(d.text, offset, lineReach)
	if d.hasCRLF && !strings.HasSuffix(d.text[:start], "\n") || strings.HasSuffix(d.text[:start], "\r\n") {
		return "\r\n", d.text[start:offset]
	}
	return "\n", d.text[start:offset]
}

func (d draft) endOfLine(offset int) int {
	_, end := text.LineAround(d.text, offset, lineReach)
	return offset + strings.IndexByte(d.text[offset:end]+"\r", '\r')
}

// gapBefore returns what sets off an item or a member from the one before, if they are laid out alike.
func (d draft) gapBefore(offset int) string {
	switch lineEnd, lead := d.lineBefore(offset); strings.TrimSpace(lead) {
	case "":
		return "," + lineEnd + lead
	case "-":
		return lineEnd + lead
	}
	return ", "
}

// key spells a new key as an existing member's is.
func (d draft) key(name string, like *document.Value) string {
	return strings.Replace(d.token(like.KeyAt).Of(d.text), like.Key, name, 1)
}

func (d draft) addArgs(after *document.Value, items []string) []edit {
	return d.addMember(after, "args", "["+strings.Join(items, ", ")+"]", items)
}

// addMember lists the ways to put a member after another: within braces, or on
// lines of its own. If the value is a list, YAML gives each of its items a line.
func (d draft) addMember(after *document.Value, name, value string, items []string) []edit {
	start, end := d.token(after.KeyAt).Start, d.token(after.At).End
	key := d.key(name, after)
	lineEnd, lead := d.lineBefore(start)
	lineStop := d.endOfLine(end)
	switch d.language() {
	case fact.TOML:
		return []edit{replace(end, end, ", "+key+" = "+value), replace(lineStop, lineStop, lineEnd+lead+key+" = "+value)}
	case fact.YAML:
		margin := lineEnd + strings.Repeat(" ", len(lead))
		block := margin + key + ": " + value
		if items != nil {
			block = margin + key + ":" + margin + "  - " + strings.Join(items, margin+"  - ")
		}
		return []edit{replace(lineStop, lineStop, block), replace(end, end, d.gapBefore(start)+key+": "+value)}
	default:
		return []edit{replace(end, end, d.gapBefore(start)+key+": "+value)}
	}
}

var closing = text.Lazy(`^[\s,]*[\]}]`)

// dropMember lists the ways to take out a list or a map that is not empty: with the comma
// before it, with the comma after it, or with its lines.
func (d draft) dropMember(member *document.Value) (ways []edit) {
	const space = " \t\r\n"
	start, end := d.token(member.KeyAt).Start, d.token(member.Children[len(member.Children)-1].At).End
	end += len(closing().FindString(d.text[end:]))
	if before, ok := strings.CutSuffix(strings.TrimRight(d.text[:start], space), ","); ok {
		ways = append(ways, replace(len(before), end, ""))
	}
	if after, ok := strings.CutPrefix(strings.TrimLeft(d.text[end:], space), ","); ok {
		ways = append(ways, replace(start, len(d.text)-len(strings.TrimLeft(after, space)), ""))
	}
	lineEnd, lead := d.lineBefore(start)
	return append(ways, replace(max(start-len(lineEnd+lead), 0), end, ""), replace(start, end, ""))
}

// each makes a way of each alternative, together with the edits that they share.
func each(alternatives []edit, shared ...edit) (ways [][]edit) {
	for _, alternative := range alternatives {
		ways = append(ways, append([]edit{alternative}, shared...))
	}
	return ways
}
