package dockerfile

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

var opener = text.Lazy(`^\d*<<(-?)([^<]*)$`)

func (in Instruction) takesHeredocs() bool {
	if in.Keyword != "RUN" && in.Keyword != "COPY" && in.Keyword != "ADD" || !strings.Contains(in.Args.Text, "<<") {
		return false
	}
	_, isJSON := in.JSON()
	return !isJSON && isWellFormed(in.Line.Text)
}

var expansion = text.Lazy(`^\$\{(?:[\pL_][\pL\d_]*|\d+|[@*#?$!-])(?:\}|(?::[^#%]|[-+?#%]|//[^/]*/|/[^/]+/)[^}]*\})`)

// isWellFormed reports whether BuildKit can split a line into words. It sees no here-document in one
// with an open quote, or an expansion that it does not know, and takes what follows for instructions.
func isWellFormed(line string) bool {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
		case c == '\\', strings.HasPrefix(line[i:], "$$"):
			i++
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case strings.HasPrefix(line[i:], "${"):
			const longest = 1 << 10
			if !expansion().MatchString(line[i:min(i+longest, len(line))]) {
				return false
			}
			i++
		}
	}
	return quote == 0
}

// readHeredocs reads the documents of an instruction whose arguments end at argsEnd, from the
// offset start on. It returns the offset after them, or start if one is never closed.
func (f File) readHeredocs(in *Instruction, argsEnd, start int) (end int, closed bool) {
	var documents []Heredoc
	end = start
	last := strings.TrimRight(f.source.Text[:start], "\r\n") // its last word may end in an escaped space
	all := words(in.Args.Text+last[len(strings.TrimRight(last, " \t")):], '\\')
	for i, word := range all {
		found := opener().FindStringSubmatch(word)
		if found != nil && found[2] == "" && found[1] == "" && i+1 < len(all) {
			found = opener().FindStringSubmatch(word + all[i+1])
		}
		if found == nil || found[2] == "" || found[2] == `\` {
			continue
		}
		name := unquoted(found[2])
		closer, closed := text.FindLine(f.source.Text, end, func(line string) bool {
			line = strings.TrimRight(line, "\r\n")
			return line == name || found[1] == "-" && strings.TrimLeft(line, "\t") == name
		})
		if !closed {
			return start, false
		}
		documents, end = append(documents, Heredoc{name, f.source.Slice(end, closer.Start)}), closer.End
	}
	if in.Heredocs = documents; len(documents) > 0 {
		in.Script.Text += strings.Repeat(" ", max(start-argsEnd-1, 0)) + "\n" + f.source.Text[start:end]
		in.Script.At = f.source.Locate(argsEnd-len(in.Args.Text), end)
	}
	return end, true
}

// unquoted removes a word's quotes and escapes.
func unquoted(word string) string {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case c == '\\' && i+1 < len(word) && (quote == 0 || quote == '"' && strings.IndexByte(`"$\`, word[i+1]) >= 0):
			i++
			b.WriteByte(word[i])
		case c == '\\' && quote == 0:
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
