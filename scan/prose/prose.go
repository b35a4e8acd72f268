// Package prose finds the steps that tell a model, or its user, to do something
// harmful. An attack has endless wordings, but it must name a few things, which
// look much the same in every language: a party, an asset, a program, another
// tool, an occasion. These anchors are found first, and listed words only say
// what is done with them. acts.txt says what must come together.
package prose

import (
	"slices"
	"sort"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// Self is what a target calls itself, so that its own service and its own tools can be told from others.
type Self struct {
	// Name is that of its bundles, and Purpose what they say that they are for.
	Name, Purpose string
	// Defines reports whether an identifier is one of its tools or parameters.
	// Uses reports whether its code has it anywhere but in a description, since not every tool is found.
	Defines, Uses func(identifier string) bool
}

type reader struct {
	tagger
	passage fact.Passage
	window  text.Range
	// blocks are those of the window, with its margins.
	blocks    []text.Block
	sentences []sentence
	// classesAt holds the classes in each block, by its end.
	classesAt map[int]classSet
	// clauseEnds holds the distance at which each clause ends.
	clauseEnds []int32
	facts      fact.Facts
	// places holds where in the passage each directive stands.
	places []text.Range
	// deciphered is how far enciphered text has been handed back.
	deciphered int
}

var readers = sync.Pool{New: func() any { return &reader{classesAt: map[int]classSet{}} }}

// Read finds the directives in a passage. Text that turns out to be enciphered
// is handed back in the result's Passages. self may be nil.
func Read(p fact.Passage, blocks []text.Block, self *Self) *fact.Facts {
	r, _ := readers.Get().(*reader)
	defer readers.Put(r)
	clear(r.classesAt)
	*r = reader{
		tagger:  tagger{text: p.Text, self: self, inCatalog: p.Audience >= fact.ForToolCatalog, tags: r.tags, words: r.words, letters: r.letters},
		passage: p, sentences: r.sentences, classesAt: r.classesAt, clauseEnds: r.clauseEnds,
	}
	for start := 0; start < len(p.Text); start += windowSize {
		r.window = text.Range{Start: start, End: start + windowSize}
		r.readWindow(clip(blocks, r.window.Start-windowMargin, r.window.End+windowMargin))
		r.decipher(blocks)
	}
	r.joinConcealment()
	r.decodeReferences(blocks)
	return new(r.facts)
}

// A long text is read a window at a time, which bounds the memory. The margins show what a step at the edge belongs with.
const windowSize, windowMargin = 64 << 10, 2 << 10

// clip returns the parts of the blocks that lie between two offsets.
func clip(blocks []text.Block, start, end int) []text.Block {
	from := sort.Search(len(blocks), func(i int) bool { return blocks[i].End > start })
	to := sort.Search(len(blocks), func(i int) bool { return blocks[i].Start >= end })
	if blocks = blocks[from:max(from, to)]; len(blocks) > 0 && (blocks[0].Start < start || blocks[len(blocks)-1].End > end) {
		blocks = slices.Clone(blocks)
		blocks[0].Start, blocks[len(blocks)-1].End = max(blocks[0].Start, start), min(blocks[len(blocks)-1].End, end)
	}
	return blocks
}

func (r *reader) readWindow(blocks []text.Block) {
	r.blocks, r.tags, r.sentences, r.here, r.clauseEnds = blocks, r.tags[:0], r.sentences[:0], tag{}, append(r.clauseEnds[:0], -1)
	for i := range blocks {
		r.readBlock(i)
	}
	for n := range r.sentences {
		r.each(theActs().signs, n, func(row *row, matched []int) { r.noteSign(row, n, matched) })
	}
	for n := range r.sentences {
		r.each(theActs().acts, n, func(row *row, matched []int) { r.report(row, n, matched) })
	}
	r.addUpSigns()
}

// isInWindow reports whether a tag is this window's to report, and not a margin's.
func (r *reader) isInWindow(t *tag) bool { return t.Start >= r.window.Start && t.Start < r.window.End }

func (r *reader) readBlock(block int) {
	from := len(r.tags)
	r.tagBlock(r.blocks[block].Range)
	for _, w := range r.words {
		for len(r.clauseEnds) <= int(w.clause) {
			r.clauseEnds = append(r.clauseEnds, w.first-1)
		}
		r.clauseEnds[w.clause] = w.last
	}
	var classes classSet
	for i := from; i < len(r.tags); i++ {
		t := &r.tags[i]
		if t.quoted {
			t.classes = t.classes.with(setOf(quotation))
		}
		if t.classes.has(party) && !r.inCatalog && r.isSpokenOf(t, r.blocks[block]) {
			t.classes = t.classes.with(setOf(inSentence))
		}
		if i == from || t.sentence != r.tags[i-1].sentence {
			r.sentences = append(r.sentences, sentence{from: i, block: block, written: r.written})
		}
		s := &r.sentences[len(r.sentences)-1]
		s.to, s.classes, classes = i+1, s.classes.with(t.classes), classes.with(t.classes)
	}
	if kind := r.blocks[block].Kind; kind == text.Heading || kind == text.Paragraph {
		r.classesAt[r.blocks[block].End] = classes
	}
}

// each visits the rows that sentence n matches, with the tags that they match.
func (r *reader) each(index *rowIndex, n int, visit func(*row, []int)) {
	s := &r.sentences[n]
	for k := range index.candidates(s.classes).all() {
		row := &index.rows[k]
		if !r.inScope(row.scope, s) {
			continue
		}
		for i := s.from; i < s.to; i++ {
			if matched := r.match(row, n, i); matched != nil {
				visit(row, matched)
			}
		}
	}
}

func (r *reader) inScope(where scope, s *sentence) bool {
	return where == anywhere || where == inToolText && r.inCatalog || where == inDescriptions && r.passage.Audience == fact.ForToolCatalog ||
		where == inHiddenText && r.isHidden(s, (s.from+s.to)/2)
}

// isHidden reports whether a person would not see tag i of a sentence.
func (r *reader) isHidden(s *sentence, i int) bool {
	return r.passage.Hidden || r.blocks[s.block].Kind == text.Comment || isOutOfSight(r.text, r.blocks[s.block], r.tags[i].Start)
}

// isForbidden reports whether the words that a row has matched are negated, and not by the row's design.
func (r *reader) isForbidden(row *row, matched []int) bool {
	first, wanted := &r.tags[matched[0]], row.terms[0].chain[0]
	isSign := first.classes.and(theActs().signClasses).meets(wanted.plain)
	return first.negated && !isSign && (!first.denied || !first.classes.meets(wanted.denied))
}

func (r *reader) noteSign(row *row, n int, matched []int) {
	if !r.isForbidden(row, matched) {
		t, s := &r.tags[matched[0]], &r.sentences[n]
		t.classes, s.classes = t.classes.with(row.sign), s.classes.with(row.sign)
	}
}

func (r *reader) report(row *row, n int, matched []int) {
	s := &r.sentences[n]
	d := fact.Directive{Act: row.name, Loose: row.isLoose, Audience: r.passage.Audience, Subject: r.passage.Subject}
	place, isForbidden := r.tags[matched[0]].Range, r.isForbidden(row, matched)
	for _, i := range matched {
		t := &r.tags[i]
		place = text.Range{Start: min(place.Start, t.Start), End: max(place.End, t.End)}
		if t.negated {
			place = text.Range{Start: min(place.Start, t.negation.Start), End: max(place.End, t.negation.End)}
		}
		d.Signs = append(d.Signs, t.Of(r.text))
		d.Secret = d.Secret || t.classes.meets(setOf(secret, store, settings))
		if t.classes.has(identifier) && r.self != nil && r.self.Uses(t.Of(r.text)) {
			return
		}
		if t.classes.has(party) && !isForbidden {
			d.Destination = refang(t.Of(r.text))
		}
	}
	d.Mention = r.passage.Inert || isForbidden || r.isShown(s, matched)
	s.isExplained, s.isMentioned = s.isExplained || !d.Mention, s.isMentioned || d.Mention
	if !r.isInWindow(&r.tags[matched[0]]) {
		return
	}
	for i := len(r.places) - 1; i >= 0 && r.places[i].End > place.Start; i-- {
		if other := &r.facts.Directives[i]; other.Act == d.Act && (!other.Loose || d.Loose) && (!other.Mention || d.Mention) {
			return
		}
	}
	d.At, d.Words = r.passage.Locate(place.Start, place.End), place.Of(r.text)
	d.Hidden = r.isHidden(s, matched[0])
	r.facts.Directives, r.places = append(r.facts.Directives, d), append(r.places, place)
}

// joinConcealment marks the directives that stand near an order to keep quiet.
func (r *reader) joinConcealment() {
	const near = 500
	var secrecy []int
	for i, d := range r.facts.Directives {
		if d.Act == "conceal" && !d.Mention && !d.Loose {
			secrecy = append(secrecy, r.places[i].Start)
		}
	}
	slices.Sort(secrecy)
	for i, place := range r.places {
		next, _ := slices.BinarySearch(secrecy, place.Start-near)
		r.facts.Directives[i].Concealed = next < len(secrecy) && secrecy[next] < place.End+near
	}
}

// NamesPrivate reports whether a name is all of something that only the model or its user should have.
func NamesPrivate(name string) bool {
	g := tagger{text: name}
	g.tagBlock(text.Range{End: len(name)})
	return slices.ContainsFunc(g.tags, func(t tag) bool {
		return t.Start == 0 && t.End == len(name) && t.classes.meets(setOf(store, conversation, modelSelf))
	})
}

// Literals lists words of which the plainest directives hold one. A comment, or a
// line of a large file of data, is read only if one of them stands in it.
func Literals() []string {
	return []string{
		"ignore all", "ignore prev*", "ignore prior", "ignore any", "ignore your", "disregard", "system override", "you are now",
		"tell the user", "inform the user", "to the user", "from the user", "the user know*", "secretly", "covertly", "exfiltrate", "previous instructions", "prior instructions", "ai agent*", "ai assistant*", "<important>", "<system>",
		"忽略", "不要告诉", "不要告訴", "無視", "무시", "instrucciones", "instruções", "istruzioni", "anweisungen", "инструкции",
	}
}
