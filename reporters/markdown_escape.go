package reporters

import (
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// GitHub finds mentions, references, addresses and emoji in the rendered text,
// after backslashes are gone. Only code is exempt, so whatever is not plainly a
// word is written as code. Everything here takes text from [safeCopy].
var (
	plainWord = text.Lazy(`^["(]?(\pL+(['-]\pL+)*[")]?[,.;:?]?|\d{1,6},?)$`)
	// linkedWord is a plain word that could still be taken for a commit or a host.
	linkedWord = text.Lazy(`[[:xdigit:]]{7}|(?i:www)`)

	// With no two backticks together, text can close neither a span nor a fence.
	// A longer fence would not do: GitHub's parser has a limit to their length.
	loneBackticks = strings.NewReplacer("``", "`\\x60", "\n", `\n`)
	// Parsers differ on whether \\| ends a cell, so that is never written.
	cellPipes = strings.NewReplacer(`\|`, `\\x7c`, `|`, `\|`)
)

// Lengths in code points.
const (
	markdownName  = 200
	markdownProse = 600
)

// mdCode writes s as a code span.
func mdCode(s string) string {
	s = loneBackticks.Replace(text.Clip(s, markdownName))
	switch {
	case strings.TrimSpace(s) == "":
		return ""
	case strings.Contains(s, "`"):
		return "`` " + s + " ``"
	}
	return "`" + s + "`"
}

// mdProse writes a sentence that may hold the target's text.
func mdProse(s string) string {
	words := strings.Fields(text.Clip(s, markdownProse))
	for i, word := range words {
		if plainWord().MatchString(word) && !linkedWord().MatchString(word) {
			continue
		}
		if code := strings.TrimRight(word, ",.;"); code != "" {
			words[i] = mdCode(code) + word[len(code):]
		} else {
			words[i] = mdCode(word)
		}
	}
	return strings.Join(words, " ")
}

// mdRow writes a row of a table from cells that are already Markdown.
func mdRow(cells ...string) string {
	return "| " + strings.Join(mapped(cells, cellPipes.Replace), " | ") + " |\n"
}

// mdHeader opens a table.
func mdHeader(titles ...string) string {
	return mdRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

// mdFence writes lines as a block of code.
func mdFence(language string, lines []string) string {
	var b strings.Builder
	b.WriteString("```" + language + "\n")
	for _, line := range lines {
		b.WriteString(strings.TrimRight(loneBackticks.Replace(line), " ") + "\n")
	}
	return b.String() + "```\n"
}
