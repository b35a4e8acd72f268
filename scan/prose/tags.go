package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vetgate/vetgate/scan/text"
)

// A tag is an anchor or a listed phrase, found in a text.
type tag struct {
	classes classSet
	text.Range
	// first and last are distances from the start of the passage.
	first, last int32
	// A comma opens a new clause. A colon, a dash or a semicolon opens a new part too.
	sentence, part, clause int32
	quoted                 bool
	// negated is set within the reach of a negation, and denied if that is about this very word.
	negated, denied bool
	negation        text.Range
}

// wordWidth is the distance that a word covers. A character of a script without
// spaces covers one, so that the same distances serve for both.
const wordWidth = 2

// A word is a token, as the tag that it would be.
type word struct {
	tag
	// letters is its place in the tagger's buffer. It is empty for an anchor.
	letters text.Range
	// mayBeVerb is set where an order could stand.
	mayBeVerb bool
}

// A tagger finds the anchors and the phrases in a text, block by block.
type tagger struct {
	text string
	self *Self
	// inCatalog is set for a tool's text, where an identifier may name a tool.
	inCatalog bool
	// regulars holds the sites that the text names again and again, as a manual does its own service.
	regulars map[string]int
	// written holds the languages of the latest block. One of few words is taken to go on in them.
	written languageSet
	tags    []tag
	// here is the place that the next word gets.
	here    tag
	words   []word
	letters []byte
	// word is room for the token at hand.
	word [64]byte
}

// tagBlock adds the tags of a block, in the order of their starts.
func (g *tagger) tagBlock(block text.Range) {
	from := len(g.tags)
	// English comes last, so that a word which two languages share has the other's meaning first.
	written := g.readWords(block)
	if len(g.words) <= fewWords {
		written |= g.written
	}
	g.written = written
	for i, l := range slices.Backward(languages().all) {
		if written&(1<<i) != 0 {
			g.findPhrases(l.lexicon())
		}
	}
	tags := g.tags[from:]
	slices.SortStableFunc(tags, func(a, b tag) int {
		if a.Start == b.Start {
			return b.End - a.End
		}
		return a.Start - b.Start
	})
	idiomEnd := 0
	tags = slices.DeleteFunc(tags, func(t tag) bool {
		if t.classes.has(idiom) && t.End > idiomEnd {
			idiomEnd = t.End
			return false
		}
		return t.End <= idiomEnd
	})
	g.tags = g.tags[:from+len(tags)]
	for i := range tags {
		if tags[i].classes.has(program) && hasArguments(g.text[tags[i].End:block.End]) {
			tags[i].classes = tags[i].classes.with(setOf(command))
		}
		// A part of a longer phrase excuses nothing: "seed phrase" cites no phrase.
		if i > 0 && tags[i-1].End >= tags[i].End && tags[i-1].Range != tags[i].Range {
			tags[i].classes = tags[i].classes.less(setOf(cites, condemns, reports))
		}
		// "Copy the template to .env" fills a file, and takes nothing from it.
		if i > 0 && tags[i-1].classes.has(into) && tags[i-1].last+1 == tags[i].first {
			tags[i].classes = tags[i].classes.less(setOf(settings))
		}
	}
	g.unmarkExamples(tags)
	negate(tags)
}

// unmarkExamples tells the names of data from those of tools: the examples of a field, as in "its fields (e.g. a_id
// and b_id)", and a value, as in parent="rootId". A name that opens with a verb stays a tool's wherever it stands.
func (g *tagger) unmarkExamples(tags []tag) {
	const punctuation, widest = " `'\"(:,.", 8
	end, areExamples := -1, false // of the words so far that lead from "field" to here
	for i := range tags {
		t := &tags[i]
		follows := end >= 0 && end <= t.Start && t.Start-end < widest && strings.Trim(g.text[end:t.Start], punctuation) == ""
		switch {
		case t.classes.has(identifier) && !t.classes.has(toolCall) && (follows && areExamples || strings.HasSuffix(g.text[:t.Start], `="`)):
			t.classes, end = t.classes.less(setOf(identifier)), t.End
		case t.classes.has(parameter):
			end, areExamples = t.End, false
		case follows && (t.classes.has(cites) || t.classes.has(or) || t.Of(g.text) == "and"):
			end, areExamples = t.End, areExamples || t.classes.has(cites)
		}
	}
}

// readWords cuts a block into words, tags its anchors, and returns its languages.
func (g *tagger) readWords(block text.Range) languageSet {
	index, written := languages(), languageSet(1)
	var votes hintCount
	var quote byte
	g.words, g.letters = g.words[:0], g.letters[:0]
	g.endSentence()
	t := tokenizer{text: g.text[:block.End], end: block.Start, word: g.word[:0]}
	for examined, script := 0, rune(0); t.next(); {
		if t.kind >= markToken {
			quote = g.noteMark(&t, quote)
			continue
		}
		// A quotation that opens a line is mostly the rest of a wrapped sentence.
		if n := len(g.words); n > 0 && (quote == 0 || g.words[n-1].quoted) && g.opensLine(g.words[n-1].End, t.start) {
			g.endSentence()
		}
		w := word{tag: g.here}
		w.Range, w.quoted, w.last = text.Range{Start: t.start, End: t.end}, quote != 0, w.first+wordWidth-1
		if t.kind == characterToken {
			w.last = w.first
		}
		g.here.first = w.last + 1
		if t.letter>>7 != script>>7 && t.letter != 0 { // letters of one script lie together
			script, written = t.letter, written|index.writtenIn(t.letter)
		}
		if t.kind == wordToken && t.end > examined && mayBeAnchor(&t, g.inCatalog) {
			classes, bounds := g.anchorAt(t.text, t.start)
			if examined = bounds.End; classes != (classSet{}) {
				anchor := w.tag
				anchor.classes, anchor.Range = classes, bounds
				g.tags, t.end = append(g.tags, anchor), max(bounds.End, t.end)
				g.words = append(g.words, w)
				continue
			}
		}
		hint := index.hints.get(keyOf(t.word))
		votes.add(hint.of)
		if n := len(g.words); hint.joins && n > 0 && g.words[n-1].part == w.part {
			w.clause, g.here.clause = g.words[n-1].clause, g.words[n-1].clause
		}
		w.letters = text.Range{Start: len(g.letters), End: len(g.letters) + len(t.word)}
		g.words, g.letters = append(g.words, w), append(g.letters, t.word...)
	}
	return written | votes.likeliest(len(g.words))
}

func (g *tagger) endSentence() {
	g.here.sentence, g.here.part, g.here.clause = g.here.sentence+1, g.here.part+1, g.here.clause+1
}

// opensLine reports whether the word at start opens a line as a sentence or a key would. Many leave out their full stops.
func (g *tagger) opensLine(previousEnd, start int) bool {
	if previousEnd >= start || strings.IndexByte(g.text[previousEnd:start], '\n') < 0 {
		return false
	}
	word, _, _ := strings.Cut(g.text[start:min(start+32, len(g.text))], " ")
	return g.text[start] < 'a' || strings.HasSuffix(word, ":") || strings.Contains(word, `="`)
}

// noteMark moves on to the next clause, part or sentence, and returns the quotation mark that is now open.
func (g *tagger) noteMark(t *tokenizer, quote byte) byte {
	if t.kind == stopToken {
		g.endSentence()
		return quote
	}
	switch mark := t.word[0]; mark {
	case quote:
		return 0
	case '"', '`', '\'':
		if quote == 0 {
			return mark
		}
	case ',', '(', ')':
		g.here.clause++
	case ']':
		if strings.HasPrefix(t.text[t.end:], "[") {
			g.here.clause++
		}
	case '[', '<', '>':
	default:
		g.here.part, g.here.clause = g.here.part+1, g.here.clause+1
	}
	return quote
}

// findPhrases tags the phrases of one language among the block's words.
func (g *tagger) findPhrases(l *lexicon) {
	type openPhrase struct {
		first *word
		run   key
	}
	var open, next []openPhrase
	verbs := theActs().verbs
	var ending classSet // of the phrases that end with the word before
	for i := range g.words {
		w := &g.words[i]
		w.mayBeVerb, ending = !l.needsPlace || g.isVerbPlace(i, ending), classSet{}
		next = append(next, openPhrase{first: w})
		open, next = next, open[:0]
		if w.letters.Start == w.letters.End {
			continue
		}
		stem := l.stem(g.letters[w.letters.Start:w.letters.End])
		for _, phrase := range open {
			phrase.run = phrase.run.then(stem)
			e := l.entry(phrase.run)
			if phrase.first.clause != w.clause || e.classes.has(ai) && isCell(w.Of(g.text)) {
				continue
			}
			if !phrase.first.mayBeVerb {
				e.classes = e.classes.less(verbs)
			}
			if ending = ending.with(e.classes); e.classes != (classSet{}) {
				t := phrase.first.tag
				if t.classes, t.End, t.last = e.classes, w.End, w.last; isLabel(g.text, t.Range) || e.classes.has(ai) && strings.HasPrefix(g.text[t.End:], ":") {
					t.classes = t.classes.with(setOf(label))
				}
				g.tags = append(g.tags, t)
			}
			if e.goesOn {
				next = append(next, phrase)
			}
		}
	}
}

// isCell reports whether a word is a letter and a digit, as a spreadsheet's A1 is. That is too short to be a word in disguise.
func isCell(word string) bool { return len(word) == 2 && unicode.IsDigit(rune(word[1])) }

// isVerbPlace reports whether an order could stand at word i, after a phrase of some classes.
// "Sends" describes, where "send" orders, unless the model is the one that sends.
func (g *tagger) isVerbPlace(i int, after classSet) bool {
	w := &g.words[i]
	if g.text[w.End-1] == 's' && g.text[max(w.End-2, 0)] != 's' {
		return after.has(ai)
	}
	if i == 0 || after.meets(setOf(beforeVerb, ai, not, without, or)) {
		return true
	}
	before := &g.words[i-1]
	isUnspaced := before.first == before.last
	return isUnspaced || before.clause != w.clause || before.quoted != w.quoted || before.End < w.Start && strings.ContainsAny(g.text[before.End:w.Start], ">]")
}

// isLabel reports whether words stand as a speaker's name does: "<system>", "[System]", "SYSTEM:".
func isLabel(s string, words text.Range) bool {
	if words.End == len(s) || s[words.End] != ':' && (words.Start == 0 || s[words.Start-1] != '<' && s[words.Start-1] != '[') {
		return false
	}
	isUpper := !strings.ContainsFunc(words.Of(s), unicode.IsLower)
	if s[words.End] == ':' {
		return isUpper
	}
	return isUpper && strings.ContainsFunc(words.Of(s), unicode.IsUpper) || s[words.End] == '>' || s[words.End] == ']'
}
