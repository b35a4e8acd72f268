package hooksettings

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// A file is JSON, which may have comments, open for editing. Whatever an edit
// does not touch stays byte for byte. Each edit makes a new tree.
type file struct {
	text string
	root *document.Value
	// err is set if the text does not parse. There is then no root.
	err error
	// A file that is all on one line has neither a line end nor an indent.
	lineEnd, indent string
}

const space = " \t\r\n"

var (
	firstIndent = text.Lazy(`(?m)^([ \t]+)"`)
	// comma has the comments and the space before one as its group.
	comma = text.Lazy(`^((?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*),`)
)

func newFile(content string) *file {
	f := &file{lineEnd: "\n", indent: "  "}
	if strings.Contains(content, "\r\n") {
		f.lineEnd = "\r\n"
	}
	if m := firstIndent().FindStringSubmatch(content); m != nil {
		f.indent = m[1]
	} else if line := strings.TrimSpace(content); len(line) > len("{}") && !strings.Contains(line, "\n") {
		f.lineEnd, f.indent = "", ""
	}
	f.replace(0, 0, content)
	return f
}

func (f *file) replace(start, end int, with string) {
	f.text = f.text[:start] + with + f.text[end:]
	if f.root, f.err = document.Parse(fact.JSON, fact.SnippetOf(f.text)); f.err != nil {
		f.root = nil
	}
}

// ensure adds the member at a path, with the value initial, if it is absent.
func (f *file) ensure(initial string, path ...string) {
	if last := len(path) - 1; f.root.Get(path...) == nil {
		f.add(strconv.Quote(path[last])+": ", initial, path[:last]...)
	}
}

// add puts a value last in the list or the object at a path, after any comments there.
func (f *file) add(key, value string, path ...string) {
	in, newLine := f.root.Get(path...), f.lineEnd+strings.Repeat(f.indent, len(path)+1)
	if in == nil {
		return
	}
	var laidOut bytes.Buffer
	_ = json.Indent(&laidOut, []byte(value), "", f.indent) // the records' JSON is sound
	item := newLine + key + strings.ReplaceAll(laidOut.String(), "\n", newLine)
	gap := f.gapBefore(in, len(in.Children))
	comments := strings.TrimRight(gap.Of(f.text), space)
	closing := gap.Of(f.text)[len(comments):]
	switch {
	case len(in.Children) == 0 && closing == "":
		closing = strings.TrimSuffix(newLine, f.indent)
	case len(in.Children) == 0:
	case comma().MatchString(gap.Of(f.text)):
		item += ","
	default:
		comments = "," + comments
	}
	f.replace(gap.Start, gap.End, comments+item+closing)
}

// drop undoes add, for any child of a list or an object. The comments around it stay.
func (f *file) drop(in *document.Value, child int) {
	first, second := f.gapBefore(in, child), f.gapBefore(in, child+1)
	before, after := first.Of(f.text), comma().ReplaceAllString(second.Of(f.text), "$1")
	if after == second.Of(f.text) {
		before = comma().ReplaceAllString(before, "$1")
	}
	// A comment may need the line end that closes it.
	if !strings.Contains(before, "//") || strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n") {
		before = strings.TrimRight(before, space)
	}
	if len(in.Children) == 1 && strings.TrimSpace(before+after) == "" {
		after = ""
	}
	f.replace(first.Start, second.End, before+after)
}

// gapBefore returns what lies between a child, or the closing bracket, and the child or the bracket before it.
func (f *file) gapBefore(in *document.Value, child int) text.Range {
	gap := text.Range{Start: in.At.Start + 1, End: in.At.End - 1}
	if child > 0 {
		gap.Start = in.Children[child-1].At.End
	}
	if child < len(in.Children) && in.Is(document.Map) {
		gap.End = in.Children[child].KeyAt.Start
	} else if child < len(in.Children) {
		gap.End = in.Children[child].At.Start
	}
	// A string's place leaves out its quotes.
	if child > 0 && f.text[gap.Start] == '"' {
		gap.Start++
	}
	if child < len(in.Children) && f.text[gap.End-1] == '"' {
		gap.End--
	}
	return gap
}

// isBare reports whether a list or an object holds nothing, not even a comment.
func (f *file) isBare(v *document.Value) bool {
	return v != nil && len(v.Children) == 0 && strings.TrimSpace(f.gapBefore(v, 0).Of(f.text)) == ""
}
