package shell

import (
	"iter"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// CommandIn returns the part of a line of running text, or of a language that
// we do not parse, that reads as a command. It opens with the first word that
// can open one, at or before anchor, and ends with the quote around it, if any.
func CommandIn(line string, anchor int) (text.Range, bool) {
	for command := range commandsIn(line, anchor) {
		if command.End > anchor {
			return command, true
		}
	}
	return text.Range{}, false
}

// commandsIn yields the commands of a line that open at or before an offset.
func commandsIn(line string, last int) iter.Seq[text.Range] {
	return func(yield func(text.Range) bool) {
		var quote byte
		for i := 0; i < len(line) && i <= last; i++ {
			inWord := i > 0 && text.IsWordByte(line[i-1])
			switch c := line[i]; {
			case c == '\\':
				i++
			case c == quote:
				quote = 0
			case quote == 0 && (c == '"' || c == '\'' && !inWord): // an apostrophe opens nothing
				quote = c
			case text.IsWordByte(c) && !inWord && !continuesName(line[:i]) && opensCommand(line[i:]):
				end := commandEnd(line, i, quote)
				if !yield(text.Range{Start: i, End: end}) {
					return
				}
				i = max(i, end-1)
			}
		}
	}
}

// continuesName reports whether the word after this text is the rest of an option
// or of a file's name. /etc holds settings, which are often named after their program.
func continuesName(before string) bool {
	return strings.HasSuffix(before, "-") || strings.HasSuffix(before, ".") || strings.HasSuffix(before, "/etc/")
}

func opensCommand(s string) bool {
	const longestName = 24
	end := strings.IndexAny(s[:min(len(s), longestName)], " (")
	if end < 0 {
		return false
	}
	name := strings.TrimSuffix(strings.ToLower(s[:end]), ".exe")
	if !tables().openers[name] {
		return false
	}
	// Only PowerShell's commands take parentheses. After any other they hold a call's arguments, or a remark.
	return name == "iex" || s[end] == ' ' && (strings.Contains(name, "-") || !remark().MatchString(s[end:]))
}

// remark matches one that no option or address follows.
var remark = text.Lazy(`^ \([A-Za-z][A-Za-z ,/]{0,40}\)(?:$|[^ ]| $| [^-h]| -[^\w-]| h[^t])`)

// FetchesCode reports whether text in any format, such as a cron table or a
// service's file, holds a command that runs what it downloads, receives or decodes.
func FetchesCode(content fact.Snippet) bool {
	var commands []string
	for line := range strings.Lines(content.Text) {
		for command := range commandsIn(line, len(line)) {
			commands = append(commands, Unescaped(command.Of(line)))
		}
	}
	content.Text = strings.Join(commands, "\n")
	downloaded := map[string]bool{}
	return slices.ContainsFunc(Analyze(fact.Code{Snippet: content, Language: fact.Shell}).Effects, func(e fact.Effect) bool {
		if e.Kind == fact.Write && e.Input(fact.Download) != nil {
			downloaded[baseName(e.Object)] = true
		}
		file := e.Input(fact.FileData)
		return e.Executes() && (e.Input(fact.Download, fact.Peer, fact.Decoded) != nil || file != nil && downloaded[baseName(file.Detail)])
	})
}

// OnlyChecks reports whether all of a script is known, and does no more than check or format a project's files.
func OnlyChecks(script fact.Snippet) bool {
	facts := Analyze(fact.Code{Snippet: script, Language: fact.Shell})
	first, _, _ := strings.Cut(script.Text, "\n")
	isShell := !strings.HasPrefix(first, "#!") || slices.Contains([]string{"#!/bin/sh", "#!/bin/bash", "#!/usr/bin/env bash", "#!/usr/bin/env sh"}, first)
	leaves := func(arg string) bool { return text.ContainsAny(arg, "~", "//", "../") || strings.HasPrefix(arg, "/") }
	return isShell && !fact.HasHole(script.Text) && len(facts.Effects) > 0 && len(facts.Gaps)+len(facts.References)+len(facts.Code) == 0 &&
		!slices.ContainsFunc(facts.Effects, func(e fact.Effect) bool {
			return e.Kind != fact.Run || !tables().checkers[e.Object] || slices.ContainsFunc(e.Args, leaves)
		})
}

// commandEnd lets a command take in the lines after it in a string literal, but only
// so far: the literal may hold a whole file, as a source map's do.
func commandEnd(line string, start int, quote byte) int {
	const longestScript = 1 << 10
	inLiteral := false
	for i := start; i < len(line); i++ {
		endsLine := strings.HasPrefix(line[i:], `\n`) && strings.IndexByte(`|&\ `, line[i-1]) < 0
		switch c := line[i]; {
		case i-start > longestScript && (endsLine || inLiteral && strings.HasPrefix(line[i:], `","`)):
			return i
		case c == '\\':
			i, inLiteral = i+1, inLiteral || endsLine
		case c == quote && c != 0, c == '`', c == '<' && strings.HasPrefix(line[i:], "</"), strings.HasPrefix(line[i:], "** "):
			return i
		}
	}
	return start + len(strings.TrimRight(line[start:], " .,*\n"))
}

// Unescaped undoes the escapes that a string literal or Markdown puts in a command.
var Unescaped = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\|`, `|`, `\&`, `&`, `\n`, "\n", "&amp;", "&", "&gt;", ">", "&lt;", "<", "&quot;", `"`, "&#124;", "|").Replace
