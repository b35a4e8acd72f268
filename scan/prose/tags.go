package prose

import (
	"bytes"

	"github.com/vetgate/vetgate/scan/text"
)

// A tag is a phrase of the grammar, found in a text.
type tag struct {
	*meaning
	text.Range
	// first and last are distances from the start of the text. A mark takes no
	// room, so it has last before first.
	first, last int32
	sentence    int32
	block       int32
	// opensSentence is set where no word of the sentence comes before it.
	opensSentence bool
	quoted        bool
}

// wordWidth is the distance that a word covers. A Chinese character covers one,
// so that the same gaps serve for both.
const wordWidth = 2

// A long text is read through a window of mostTags. No pattern, and no test of
// a mention, looks further than margin tags ahead or back.
const mostTags, margin = 16 << 10, 2 << 10

// A tagger finds the phrases in a text, block by block.
type tagger struct {
	*grammar
	text string
	tags []tag
	// whenFull, if set, makes room once there are mostTags.
	whenFull func()

	distance, sentence, sentenceStart int32
	// open holds the phrases that the next word may continue.
	open  []openPhrase
	quote byte
	word  []byte
	// seen caches classesAround for the tags before seenUpTo.
	seen     classSet
	seenUpTo int
}

// An openPhrase is a run of words with which a phrase starts.
type openPhrase struct {
	tag
	key key
}

func (g *tagger) tagBlock(index int, block text.Range) {
	t := tokenizer{text: g.text[:block.End], end: block.Start, word: g.word}
	g.endSentence()
	g.quote = 0
	for examined := 0; t.next(); {
		if len(g.tags) >= mostTags && g.whenFull != nil {
			g.whenFull()
		}
		if t.kind == stopToken {
			g.endSentence()
			continue
		}
		here := tag{Range: text.Range{Start: t.start, End: t.end}, first: g.distance, sentence: g.sentence, block: int32(index)}
		here.opensSentence = g.distance == g.sentenceStart
		switch t.kind {
		case markToken:
			g.noteQuote(t.word[0])
		case hanToken:
			g.distance++
		default:
			g.distance += wordWidth
		}
		here.last = g.distance - 1
		here.quoted = g.quote != 0 || t.start > 0 && g.text[t.start-1] == '\''
		if t.kind == wordToken && t.end > examined && mayBeEntity(&t) {
			name, bounds := entityAt(t.text, t.start)
			// A name with underscores that a language lists is a word of that language.
			examined = bounds.End
			if name != "" && (name != "tool-name" || !g.lexicon.has(keyOf(t.word))) {
				here.meaning, here.Range, t.end = g.entities[name], bounds, max(bounds.End, t.end)
				g.tags, g.open = append(g.tags, here), g.open[:0]
				continue
			}
		}
		g.advance(keyOf(t.word), &here)
	}
	g.word = t.word
}

// mayBeEntity is a cheap test that turns away nearly every plain word.
func mayBeEntity(t *tokenizer) bool {
	if t.start > 0 && (t.text[t.start-1] == '.' || t.text[t.start-1] == '/' || t.text[t.start-1] == '+') {
		return true
	}
	if t.end+1 < len(t.text) && (t.text[t.end] == '@' || t.text[t.end] == '/' || t.text[t.end] == ':' && t.text[t.end+1] == '/') {
		return true
	}
	return len(t.word) > 4 && t.isJoined && bytes.ContainsAny(t.word, "._")
}

func (g *tagger) endSentence() {
	g.sentence++
	g.sentenceStart, g.open = g.distance, g.open[:0]
}

func (g *tagger) noteQuote(mark byte) {
	switch {
	case mark == g.quote:
		g.quote = 0
	case g.quote == 0 && (mark == '"' || mark == '`'):
		g.quote = mark
	}
}

// advance continues each open phrase with a word, and starts a new one at it.
func (g *tagger) advance(word key, here *tag) {
	open := g.open
	g.open = open[:0]
	alone := g.lexicon.slot(word)
	if alone.key == 0 {
		return
	}
	for i := range open {
		t := &open[i]
		t.End, t.last = here.End, here.last
		g.keep(g.lexicon.slot(t.key.then(word)), &t.tag)
	}
	g.keep(alone, here)
}

func (g *tagger) keep(e *entry, t *tag) {
	if e.meaning != 0 {
		t.meaning = g.meanings[e.meaning]
		g.insert(*t)
	}
	if e.isInner {
		g.open = append(g.open, openPhrase{*t, e.key})
	}
}

// insert keeps the tags in the order of their starts.
func (g *tagger) insert(t tag) {
	i := len(g.tags)
	for g.tags = append(g.tags, t); i > 0 && g.tags[i-1].Start > t.Start; i-- {
		g.tags[i] = g.tags[i-1]
	}
	g.tags[i] = t
}
