package scan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// sentencesOf returns the blocks of a document. A fence's label does not say
// what it holds, so of code it takes the lines that read as sentences.
func sentencesOf(s string, hits *text.Hits) []text.Block {
	var blocks []text.Block
	for _, b := range text.Blocks(s) {
		if language := walk.LanguageNamed(b.Info); b.Kind != text.Fence || language == fact.PlainText || language == fact.Markdown {
			blocks = append(blocks, b)
			continue
		}
		blocks = append(blocks, slices.DeleteFunc(valuesOf(s, b), func(line text.Block) bool {
			return !isSentence(line.Of(s)) && !hits.Any(line.Start, line.End, text.TopicDirective)
		})...)
	}
	return blocks
}

var scriptTag = text.Lazy(`<script\b[^<>]{0,200}>`)

// withoutBundles blanks the scripts of a web page that are longer than any model takes in. Minified code is full of words, and holds no steps.
func withoutBundles(page string) string {
	const opening = 200
	if len(page) <= largestDataRead || !strings.Contains(strings.ToLower(page[:opening]), "<html") {
		return page
	}
	var kept strings.Builder
	for {
		tag := scriptTag().FindStringIndex(page)
		if tag == nil {
			return kept.String() + page
		}
		script, _, closes := strings.Cut(page[tag[1]:], "</script>")
		kept.WriteString(page[:tag[1]])
		if page = page[tag[1]+len(script):]; closes && len(script) > largestDataRead {
			script = strings.Repeat(" ", len(script))
		}
		kept.WriteString(script)
	}
}

// stringsOf returns the sentences in a script, each without the quotes that make it a string.
func stringsOf(s string, hits *text.Hits) (blocks []text.Block) {
	for _, b := range valuesOf(s, text.Block{Range: text.Range{End: len(s)}}) {
		line := b.Of(s)
		if !hits.Any(b.Start, b.End, text.TopicDirective) && (isComment(line) || !isSentence(line)) {
			continue
		}
		if open := strings.IndexAny(line, `"'`); open > 0 && strings.Count(strings.TrimSpace(line[:open]), " ") < 3 && !isComment(line) {
			b.Start += open + 1
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// isSentence tells a line of words from a line of code.
func isSentence(line string) bool {
	const fewestWords, bytesPerWord = 6, 6
	words, foreignBytes := 0, 0
	for word := range strings.FieldsSeq(line) {
		if word = strings.TrimRight(word, `,.:"')`); strings.Contains(word, "://") || !strings.ContainsFunc(word[strings.LastIndexAny(word, `"'`)+1:], isNoLetter) {
			words++
		}
	}
	for i := range len(line) {
		foreignBytes += int(line[i] / utf8.RuneSelf)
	}
	return words+foreignBytes/bytesPerWord >= fewestWords
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line[0] == '#' || line[0] == '*' || strings.HasPrefix(line, "//")
}

// linesAround returns the lines at the offsets, each with the line after it.
func linesAround(s string, offsets []int) []text.Block {
	const reach = 600
	var blocks []text.Block
	done := 0
	for _, offset := range offsets {
		if offset < done {
			continue
		}
		start, end := text.LineAround(s, offset, reach)
		start = max(start, done)
		line := s[start:end]
		if end < len(s) {
			_, end = text.LineAround(s, end+1, reach)
		}
		done = end
		if !isPattern(line) {
			blocks = append(blocks, text.Block{Range: text.Range{Start: start, End: end}})
		}
	}
	return blocks
}

// isPattern reports whether a line of code is a detector's: a regular
// expression, or a list of phrases that are too short to order anything.
func isPattern(line string) bool {
	const longestEntry, fewestEntries, mostSpaces = 60, 3, 4
	line = strings.TrimSpace(line)
	isEntry := len(line) < longestEntry && strings.ContainsAny(line[:1], `"'`) && strings.HasSuffix(line, ",")
	isList := strings.Count(line, `"`) >= 2*fewestEntries && !slices.ContainsFunc(strings.Split(line, `"`), func(s string) bool { return strings.Count(s, " ") > mostSpaces })
	hasChoices := strings.Count(line, "|") > fewestEntries && strings.Contains(line, ")|")
	return isEntry || isList || hasChoices || text.ContainsAny(line, `\s`, `\b`, ".*", "(?", "re.compile", "RegExp")
}

// valuesOf returns the lines of a block of data that are long enough to hold a sentence.
func valuesOf(s string, data text.Block) []text.Block {
	const fewestSpaces = 3
	var blocks []text.Block
	data.Range, s = text.Range{End: data.Start}, data.Of(s)
	for line := range strings.Lines(s) {
		data.Start, data.End = data.End, data.End+len(line)
		if trimmed := strings.TrimSpace(line); (strings.Count(trimmed, " ") >= fewestSpaces || utf8.RuneCountInString(trimmed) < len(trimmed)) && !isPattern(trimmed) {
			blocks = append(blocks, data)
		}
	}
	return blocks
}
