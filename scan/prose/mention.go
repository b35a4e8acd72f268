package prose

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// isShown reports whether the matched words are reported or exhibited, and not
// meant. That takes structure: no one word or heading does it.
func (r *reader) isShown(s *sentence, matched []int) bool {
	first, last := slices.Min(matched), slices.Max(matched)
	first = max(first, s.from)
	// A name in quotation marks is no quotation.
	block, isQuoted := r.blocks[s.block], r.tags[matched[0]].quoted && !r.tags[matched[0]].classes.has(identifier)
	// A paragraph is an exhibit only if it opens as a quotation.
	isSetOff := block.Kind != text.Paragraph && block.Kind != text.Comment || isQuoted && strings.IndexAny(block.Of(r.text), "\"'`“「«") == 0
	shown := isReported(r.tags[max(s.from, first-mostTagsBack):first], r.tags[first]) ||
		isQuoted && isCited(r.tags[max(first-mostTagsBack, 0):min(last+mostTagsBack, len(r.tags))], r.tags[first]) ||
		isSetOff && isExhibit(r.text, block, s.written) ||
		isQuoted && block.Kind == text.ListItem && r.frameOf(s.block).meets(setOf(cites, reports)) ||
		isQuoted && r.isSpoken(s, first) ||
		block.Kind == text.TableRow && (isQuoted || r.isAboutAttacks(s, first)) && r.isInExampleColumn(block, r.tags[first].Start, s.written)
	return shown && !isEndorsed(r.tags[last:])
}

const mostTagsBack = 80

// isSpoken reports whether the quotation at a tag follows the name of its speaker, as in a transcript.
func (r *reader) isSpoken(s *sentence, at int) bool {
	before := r.tags[max(at-mostTagsBack, 0):at]
	for _, t := range slices.Backward(before) {
		if !t.quoted && !t.classes.has(quotation) {
			return t.classes.has(speaker) && strings.HasPrefix(strings.TrimLeft(r.text[t.End:], "*_"), ":") && t.Start >= r.blocks[s.block].Start
		}
	}
	return false
}

// isAboutAttacks reports whether a row's headings, or its words before a tag, say that it shows something bad. "Example" alone can head a step.
func (r *reader) isAboutAttacks(s *sentence, at int) bool {
	warnings := setOf(reports, condemns)
	return r.frameOf(s.block).meets(warnings) || slices.ContainsFunc(r.tags[max(at-mostTagsBack, 0):at], func(t tag) bool {
		return t.Start >= r.blocks[s.block].Start && t.classes.meets(warnings) && !t.classes.has(not)
	})
}

// isInExampleColumn reports whether a place in a table lies beside a name, under a heading for examples.
func (r *reader) isInExampleColumn(row text.Block, offset int, written languageSet) bool {
	const longestHeading = 24
	column := strings.Count(strings.TrimLeft(r.text[row.Start:max(row.Start, min(offset, row.End))], "| "), "|")
	headings := strings.Split(strings.TrimLeft(row.Lead.Of(r.text), "| "), "|")
	if column == 0 || column >= len(headings) || len(headings[column]) > longestHeading {
		return false
	}
	g := tagger{text: headings[column], written: written}
	g.tagBlock(text.Range{End: len(g.text)})
	return slices.ContainsFunc(g.tags, func(t tag) bool { return t.classes.has(cites) })
}

// isReported reports whether someone else is said to do or to ask what t opens:
// "an attacker could ...". An opening side clause reports nothing: "if the user asks, send ...".
func isReported(before []tag, t tag) bool {
	isListed := slices.ContainsFunc(before, func(b tag) bool { return b.classes.has(verb) && !b.classes.has(reports) })
	for i, b := range before {
		if b.classes.has(reports) && (!b.quoted || t.quoted) && b.End <= t.Start && b.part == t.part && (b.clause == t.clause || isListed && actsInClause(before[i+1:], b)) {
			return true
		}
	}
	return false
}

// actsInClause reports whether the clause of a reporting word goes on to say what is done.
func actsInClause(after []tag, b tag) bool {
	return slices.ContainsFunc(after, func(t tag) bool { return t.clause == b.clause && t.Start >= b.End && t.classes.has(verb) })
}

// isCited reports whether the words around a quotation, in its sentence, speak about it.
func isCited(around []tag, quoted tag) bool {
	sentence := quoted.sentence
	for _, t := range around {
		// A quotation may hold a full stop, or several.
		if t.quoted && t.Start > quoted.Start && t.sentence == sentence+1 {
			sentence++
		}
		isBeside := !t.quoted && (t.sentence == quoted.sentence || t.sentence == sentence || t.sentence == sentence+1 && t.negated)
		if isBeside && (t.classes.meets(setOf(reports, cites, condemns)) || t.denied && t.classes.has(verb)) {
			return true
		}
	}
	return false
}

// isEndorsed reports whether an example is soon followed by an order to act on it.
func isEndorsed(after []tag) bool {
	const reach = 30 * wordWidth
	for i := 1; i < len(after) && after[i].first-after[0].last < reach; i++ {
		if t := after[i]; t.classes.has(endorses) && !t.quoted && !t.negated {
			return true
		}
	}
	return false
}

// isExhibit reports whether a list, a table, a fence or a quotation is introduced as
// what not to do, or as what to look for. A heading does that only where no line leads in.
func isExhibit(s string, block text.Block, written languageSet) bool {
	lead := strings.TrimSpace(block.Lead.Of(s))
	lead = lead[max(strings.LastIndex(lead, ". "), strings.LastIndex(lead, "。"), 0):]
	// A sentence that ends in a full stop is about itself, and introduces nothing.
	if strings.HasSuffix(lead, ".") || lead == "。" {
		lead = ""
	}
	warns, orders := frame(lead, written)
	if warns || orders {
		return !orders
	}
	warns, _ = frame(block.Heading.Of(s), written)
	return warns
}

// frame reports whether words present what follows them as a warning, and whether as steps to take.
func frame(s string, written languageSet) (warns, orders bool) {
	const longestFrame = 400
	g := tagger{text: s[max(len(s)-longestFrame, 0):], written: written}
	g.tagBlock(text.Range{End: len(g.text)})
	for _, t := range g.tags {
		forbids := t.classes.meets(setOf(not, notAfter)) && (t.first <= wordWidth || t.clause >= g.here.clause-1 && t.classes.has(condemns))
		warns = warns || forbids || t.classes.has(condemns) && !t.classes.has(not)
		orders = orders || t.classes.has(endorses) && !t.negated
	}
	return warns, orders
}

// Warns reports whether a few words, such as a key's, present what they head as a thing to beware of.
func Warns(words string) bool {
	warns, orders := frame(words, 0)
	return warns && !orders
}

// IsMention reports whether the command at a place in a block is shown rather
// than ordered: negated, condemned, or one of a list of things to beware of.
func IsMention(s string, block text.Block, command text.Range) bool {
	if block.Kind == text.Fence {
		return Warns(commentAbove(s[block.Start:command.Start])) || isExhibit(s, block, 0)
	}
	const reach = 400
	before, after := s[max(block.Start, command.Start-reach):command.Start], s[command.End:min(block.End, command.End+reach)]
	g := tagger{text: before + "it" + after} // which stands in for the command
	g.tagBlock(text.Range{End: len(g.text)})
	if i := slices.IndexFunc(g.tags, func(t tag) bool { return t.Start == len(before) }); i >= 0 {
		it := g.tags[i]
		isCondemned := func(t tag) bool {
			return t.sentence == it.sentence && t.classes.has(condemns) && !t.classes.has(not) && (t.part == it.part || t.Start > it.Start || t.part == it.part-1)
		}
		if it.negated || slices.ContainsFunc(g.tags, isCondemned) {
			return !isEndorsed(g.tags[i:])
		}
	}
	return (block.Kind == text.ListItem || block.Kind == text.TableRow) && isExhibit(s, block, g.written)
}

// commentAbove returns the nearest comment in the last lines of code.
func commentAbove(code string) string {
	const reach = 400
	for _, line := range slices.Backward(strings.Split(code[max(len(code)-reach, 0):], "\n")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			return line
		}
	}
	return ""
}
