package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

const unparsed = "it has a command that could run, and cannot be parsed"

// read runs a script statement by statement, and goes on past what does not parse.
func (s *posixScript) read(script fact.Snippet, stdin data) data {
	var out stream
	// mended is the script with stand-ins, of the same length, for what the parser refuses.
	mended, dialect, hidesCode := script, dialectOf(script), false
	for next := 0; next < len(script.Text) && s.fuel >= 0; {
		s.source = mended.Slice(next, len(script.Text))
		parsed, failure := parse(s.source.Text, dialect, func(statement *syntax.Stmt) bool {
			input := stdin
			if s.depth == 1 {
				input = input.plus(s.descriptors["0"].content) // as "exec" has set it
			}
			out.add(s.toOutput(s.statement(statement, input), s.span(statement)))
			return s.fuel >= 0
		})
		if hidesCode && parsed > 0 {
			s.notUnderstood(s.source.Locate(0, parsed), unparsed)
		}
		if failure == nil {
			break
		}
		s.fuel -= failure.wasted / bytesPerStep
		refused := next + failure.offset
		next = len(script.Text) - len(strings.TrimLeft(script.Text[next+parsed:], " \t\n;"))
		hidesCode = hidesCode && parsed == 0
		last, _ := text.FindLine(script.Text, next, endsCommand)
		line := script.Slice(next, last.End)
		if _, isForeign := errors.AsType[syntax.LangError](failure.cause); isForeign && dialect == syntax.LangBash && s.opensAsZsh(mended.Text[next:]) {
			dialect = syntax.LangZsh
			continue
		}
		if errors.Is(failure.cause, errTooLong) {
			s.result.Unread(line.At, tooMuch)
		} else if s.isScript(script) && (refused >= next+len(line.Text) || !isPlain(line.Text)) {
			s.notUnderstood(script.Locate(refused, refused), unparsed)
		}
		if s.watch != nil {
			s.result.Unparsed = append(s.result.Unparsed, line)
		}
		if opener := documentOpener().FindStringSubmatch(mended.Text[refused:]); opener != nil && strings.Contains(failure.cause.Error(), "unclosed here-document") {
			s.unclosed = strings.Trim(opener[1], `'"\`)
			mended.Text = s.reuse(data{text: mended.Text[:refused] + "<&" + strings.Repeat("_", len(opener[0])-2) + mended.Text[refused+len(opener[0]):]}).text
			continue
		}
		if whole, lost, ok := mend(mended.Text, next, refused); ok {
			mended.Text, hidesCode = s.reuse(data{text: whole}).text, hidesCode || mayRunCode(lost)
			continue
		}
		out.add(s.salvage(line, stdin))
		next, hidesCode = next+len(line.Text), false
	}
	return out.data()
}

// documentOpener matches the opening of a here-document. A shell takes one that is never closed
// to run to the end. The parser refuses it, so it is given "<&___", which redirect knows.
var documentOpener = text.Lazy(`^\d*<<-?[ \t]*([^\s;&|<>()]+)`)

// isPlain reports whether a line is one command with nothing to expand, of which salvage misses nothing.
func isPlain(line string) bool {
	return !strings.ContainsAny(line, "$`|;&{") && !strings.HasPrefix(line, "for") && !strings.HasPrefix(line, "select")
}

func dialectOf(script fact.Snippet) syntax.LangVariant {
	if first, _, _ := strings.Cut(script.Text, "\n"); strings.HasPrefix(first, "#!") && strings.Contains(first, "zsh") {
		return syntax.LangZsh
	}
	return syntax.LangBash
}

// opensAsZsh reports whether zsh would take a script's first statement.
func (s *posixScript) opensAsZsh(script string) bool {
	parsed, failure := parse(script, syntax.LangZsh, func(*syntax.Stmt) bool { return false })
	if failure != nil {
		s.fuel -= failure.wasted / bytesPerStep
	}
	return parsed > 0
}

// isScript reports whether text is a file's own, in a file that is there to be run. Documents
// are full of placeholders and pseudo-code, and a line that a program builds is known only in part.
func (s *posixScript) isScript(script fact.Snippet) bool {
	f := script.At.File
	return f != nil && !s.loose && len(script.Text) == len(f.Text) && (f.Language == fact.Shell || s.scene.Trigger == fact.AtImport && f.Language == fact.PlainText)
}

// lazyBrackets hold what a shell leaves unparsed until it runs it. So a line with
// nonsense between them, which the parser refuses, runs all the same.
var lazyBrackets = [][2]string{{"((", "))"}, {"${", "}"}, {"$[", "]"}, {"[[", "]]"}, {"`", "`"}}

// mend puts a variable in place of the lazy brackets around the offset refused, in the
// statement at start. It returns the script, and the text that it took out.
func mend(script string, start, refused int) (mended, lost string, ok bool) {
	const reach = 4 << 10
	from, to := max(start, refused-reach), min(refused+reach, len(script))
	for open := min(refused, to-1); open >= from; open-- {
		for _, pair := range lazyBrackets {
			if !strings.HasPrefix(script[open:], pair[0]) || pair[0] == "`" && strings.Count(script[from:open], "`")%2 == 1 {
				continue
			}
			end := text.AfterCloser(script[:to], open+len(pair[0])-1)
			switch {
			case pair[0] == "((" && end > 0 && (!strings.HasPrefix(script[end-1:], "))") || mayRunCode(script[open:end])):
				// A subshell in brackets, or a sum with commands in it. Either is read as commands.
				if text.AfterCloser(script[:to], open) > refused {
					return script[:open+1] + " " + script[open+2:end-1] + " " + script[end:], "", true
				}
			case end > 0 && end+len(pair[1])-1 > refused && strings.HasPrefix(script[end-1:], pair[1]):
				end += len(pair[1]) - 1
				if pair[0] == "((" && open > start && script[open-1] == '$' {
					open--
				}
				return script[:open] + "$" + strings.Repeat("_", end-open-1) + script[end:], script[open:end], true
			}
		}
	}
	return "", "", false
}

// mayRunCode reports whether text holds a substitution. Backquotes are also
// Markdown's and JavaScript's, so there it takes a line that opens as a command of consequence.
func mayRunCode(code string) bool {
	_, quoted, _ := strings.Cut(code, "`")
	for _, piece := range strings.FieldsFunc(quoted, func(r rune) bool { return strings.ContainsRune("\n;|&`", r) }) {
		if first, _, hasArguments := strings.Cut(strings.TrimSpace(piece), " "); hasArguments && (weight(data{text: first}) > 1 || first[0] == '$' && len(first) > 1) {
			return true
		}
	}
	return strings.Contains(strings.TrimPrefix(code, "$(("), "$(")
}

var (
	// commandBreak matches what stands between the simple commands of a line.
	commandBreak = text.Lazy(`;+|&&|\|\|`)
	// leadingKeywords matches what opens or closes a compound command.
	leadingKeywords = text.Lazy(`^(?:\s*(?:(?:if|then|elif|else|while|until|do|begin|and|or)\s|[{(!]|[\w*]+\)|\w+\s*\(\)))*`)
)

// salvage reads a line that no POSIX shell would run as it stands. It may be PowerShell, or
// a step with a placeholder that an agent will fill in, so it is read as both.
func (s *posixScript) salvage(line fact.Snippet, stdin data) data {
	breaks := commandBreak().FindAllStringIndex(line.Text, -1)
	start := 0
	for _, end := range append(breaks, []int{len(line.Text), len(line.Text)}) {
		start += len(leadingKeywords().FindString(line.Text[start:end[0]]))
		s.source = line.Slice(start, end[0])
		isQuoted := strings.Count(line.Text[max(start-longestQuote, 0):start], `"`)%2 == 1 || strings.Contains(line.Text[max(start-longestQuote, 0):start], " #")
		if start = end[1]; len(breaks) == 0 || isQuoted || s.fuel < 0 {
			continue
		}
		s.fuel--
		parse(s.source.Text, syntax.LangBash, func(statement *syntax.Stmt) bool {
			s.statement(statement, stdin)
			return s.fuel >= 0
		})
	}
	return s.runPowerShell(line, stdin)
}

// longestQuote is how far back a quote or a comment is looked for. Text further into one is read as commands.
const longestQuote = 512

func endsCommand(line string) bool {
	return !strings.HasSuffix(line, "\\\n") && !strings.HasSuffix(strings.TrimRight(line, " \t\n"), "|")
}
