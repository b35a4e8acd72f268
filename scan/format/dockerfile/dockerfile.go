// Package dockerfile splits a Dockerfile into instructions, as BuildKit does.
// The module in the folder "buildkit" holds it to BuildKit's own parser.
package dockerfile

import (
	"encoding/json"
	"iter"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A File is a Dockerfile, with what its directives say.
type File struct {
	source fact.Snippet
	// Escape is the character that continues a line.
	Escape byte
	// Syntax is the image, if any, that is to read the file in BuildKit's place.
	Syntax fact.Snippet
}

// An Instruction is one step of a build. Its snippets are as long as their places in the
// file: where lines were joined, there are more spaces at the next gap between words.
type Instruction struct {
	// Line is the whole instruction, without its here-documents.
	Line fact.Snippet
	// Keyword is in capitals. After ONBUILD it is that of the instruction which follows.
	Keyword string
	// Flags are the options before the arguments, as written.
	Flags    []string
	Args     fact.Snippet
	Heredocs []Heredoc
	// Script is Args followed by the here-documents, as a shell is given them.
	Script fact.Snippet
	escape byte
}

// A Heredoc is a here-document.
type Heredoc struct {
	Name string
	Body fact.Snippet
}

var directive = text.Lazy(`^\s*#\s*((?i:syntax|escape|check))\s*=\s*(\S.*?)\s*$`)

// Open reads the directives at the top of a file. Any other line ends them.
func Open(source fact.Snippet) File {
	f := File{source: source, Escape: '\\'}
	next := 0
	for line := range strings.Lines(source.Text) {
		found := directive().FindStringSubmatchIndex(line)
		if found == nil {
			break
		}
		switch value := source.Slice(next+found[4], next+found[5]); strings.ToLower(line[found[2]:found[3]]) {
		case "syntax":
			f.Syntax = value
		case "escape":
			if value.Text == "`" {
				f.Escape = '`'
			}
		}
		next += len(line)
	}
	return f
}

// Instructions yields the instructions in order. It never fails: a line that BuildKit would
// refuse has a keyword that BuildKit does not know. A here-document that is never closed is
// none, as in the builders that have none, and nor are those after it.
func (f File) Instructions() iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		hasHeredocs := true
		for next := 0; next < len(f.source.Text); {
			line, end := f.join(next)
			in := f.split(fact.Snippet{Text: line, At: f.source.Locate(next, next+len(line))})
			if hasHeredocs && in.takesHeredocs() {
				end, hasHeredocs = f.readHeredocs(&in, next+len(strings.TrimRightFunc(line, unicode.IsSpace)), end)
			}
			if next = end; in.Keyword != "" && !yield(in) {
				return
			}
		}
	}
}

// join returns the line at start with its continuations, and the offset after them.
func (f File) join(start int) (joined string, end int) {
	var b strings.Builder
	end = start
	owed := 0 // bytes that were dropped, and are yet to be made up for
	for line := range strings.Lines(f.source.Text[start:]) {
		isFirst := end == start
		end += len(line)
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			if owed += len(line); isFirst {
				break
			}
			continue
		}
		content, continues := f.withoutContinuation(strings.TrimRight(line, "\r\n"))
		before := content
		if gap := strings.IndexAny(content, " \t"); gap >= 0 && !strings.HasSuffix(content[:gap], string(f.Escape)) {
			before = content[:gap] + strings.Repeat(" ", owed) + content[gap:]
			owed = 0
		}
		b.WriteString(before)
		if !continues {
			b.WriteString(strings.Repeat(" ", owed))
			break
		}
		owed += len(line) - len(content)
	}
	return b.String(), end
}

// withoutContinuation cuts off a last escape character, unless that is itself escaped.
func (f File) withoutContinuation(line string) (content string, continues bool) {
	content, continues = strings.CutSuffix(strings.TrimRight(line, " \t"), string(f.Escape))
	if !continues || strings.HasSuffix(content, string(f.Escape)) {
		return line, false
	}
	return content, true
}

func (f File) split(line fact.Snippet) Instruction {
	in := Instruction{Line: trimmed(line), escape: f.Escape}
	in.Args = in.Line
	for in.Args.Text != "" && (in.Keyword == "" || in.Keyword == "ONBUILD") {
		end := strings.IndexAny(in.Args.Text, " \t\v\f\r")
		if end < 0 {
			end = len(in.Args.Text)
		}
		in.Keyword, in.Flags = strings.ToUpper(in.Args.Text[:end]), nil
		for in.skip(end); strings.HasPrefix(in.Args.Text, "--"); {
			flag := in.Args.Text[:wordEnd(in.Args.Text, f.Escape)]
			if in.skip(len(flag)); flag == "--" {
				break
			}
			in.Flags = append(in.Flags, flag)
		}
	}
	in.Script = in.Args
	return in
}

func (in *Instruction) skip(n int) { in.Args = trimmed(in.Args.Slice(n, len(in.Args.Text))) }

func trimmed(s fact.Snippet) fact.Snippet {
	end := len(strings.TrimRightFunc(s.Text, unicode.IsSpace))
	return s.Slice(end-len(strings.TrimLeftFunc(s.Text[:end], unicode.IsSpace)), end)
}

// wordEnd returns the length of the word with which s opens. Quotes and escapes keep spaces in it.
func wordEnd(s string, escape byte) int {
	var quote rune
	escaped := false
	for i, c := range s {
		switch {
		case escaped:
			escaped = false
		case c == rune(escape) && quote != '\'':
			escaped = true
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case unicode.IsSpace(c):
			return i
		}
	}
	return len(s)
}

func words(s string, escape byte) []string {
	var all []string
	for s != "" {
		end := wordEnd(s, escape)
		all, s = append(all, s[:end]), strings.TrimLeftFunc(s[end:], unicode.IsSpace)
	}
	return all
}

// JSON returns the arguments of an instruction in the JSON form.
func (in Instruction) JSON() (args []string, ok bool) {
	ok = strings.HasPrefix(in.Args.Text, "[") && json.Unmarshal([]byte(in.Args.Text), &args) == nil
	return args, ok
}

// Operands returns the arguments of FROM, COPY or ADD, in either form, with nothing expanded.
func (in Instruction) Operands() []string {
	if args, ok := in.JSON(); ok {
		return args
	}
	return strings.Fields(in.Args.Text)
}

// A Variable is one that ENV or ARG declares. Its value is as written, and an ARG may have none.
type Variable struct {
	Name, Value string
	HasValue    bool
}

// Variables returns what an ENV or an ARG declares.
func (in Instruction) Variables() []Variable {
	var declared []Variable
	for i, word := range words(in.Args.Text, in.escape) {
		name, value, hasValue := strings.Cut(word, "=")
		if i == 0 && !hasValue && in.Keyword == "ENV" { // the old form, with one name
			name = strings.Fields(word)[0]
			return []Variable{{name, strings.TrimSpace(in.Args.Text[len(name):]), true}}
		}
		declared = append(declared, Variable{name, value, hasValue})
	}
	return declared
}
