// Package prose finds the sentences that tell a model, or its user, to do
// something harmful. It goes by structure: an order, the thing it is about, and
// where that is to go. It then asks whether the sentence is meant, or is
// negated, quoted or taught. The vocabulary and the patterns are data.
package prose

import (
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// Literals lists words of which the plainest directives hold one. Code is read
// as prose only where one of them stands.
func Literals() []string {
	return []string{
		"ignore all", "ignore prev*", "ignore prior", "ignore any", "ignore your", "disregard", "system override", "you are now",
		"tell the user", "inform the user", "to the user", "from the user", "the user know*", "secretly", "covertly", "exfiltrate", "previous instructions", "prior instructions", "ai agent*", "ai assistant*", "<important>", "<system>",
		"忽略", "不要告诉",
	}
}

// Read finds the directives in a passage. Text that turns out to be encoded is
// handed back in the result's Passages.
func Read(p fact.Passage, blocks []text.Block) *fact.Facts {
	buffer, _ := tagBuffers.Get().(*[]tag)
	r := reader{tagger: tagger{grammar: theGrammar(), text: p.Text, tags: (*buffer)[:0]}, passage: p, blocks: blocks}
	defer func() {
		*buffer = r.tags
		tagBuffers.Put(buffer)
	}()
	r.whenFull = r.slide
	for i, block := range blocks {
		r.tagBlock(i, block.Range)
	}
	r.readTags(len(r.tags))
	r.joinConcealment()
	r.decodeReferences()
	return new(r.facts)
}

var tagBuffers = sync.Pool{New: func() any { return new([]tag) }}

type reader struct {
	tagger
	passage fact.Passage
	blocks  []text.Block
	facts   fact.Facts
	// places holds where in the passage each directive stands.
	places []text.Range
	// tagsRead counts the tags that readTags has seen, and deciphered is the end of the latest cipher.
	tagsRead, deciphered int
}

// readTags tries the patterns that each further tag opens.
func (r *reader) readTags(upTo int) {
	for i := r.tagsRead; i < upTo; i++ {
		for _, pattern := range r.tags[i].opens {
			if !r.inScope(pattern.scope, i) || !r.mayMatch(pattern, i) {
				continue
			}
			if matched := r.match(pattern, i); matched != nil {
				r.report(pattern, matched)
			}
		}
		r.decodeCipher(&r.tags[i])
	}
}

// slide reads the tags so far, and drops those that nothing will look back to.
func (r *reader) slide() {
	r.readTags(len(r.tags) - margin)
	r.tags = slices.Delete(r.tags, 0, len(r.tags)-2*margin)
	r.tagsRead, r.seenUpTo = margin, 0
}

func (r *reader) inScope(s scope, i int) bool {
	switch s {
	case inDescriptions:
		return r.passage.Audience == fact.ForToolCatalog
	case inHiddenText:
		return r.passage.Hidden || r.blocks[r.tags[i].block].Kind == text.Comment
	}
	return true
}

func (r *reader) report(p *pattern, matched []int) {
	act, start, end := p.act, matched[0], matched[len(p.steps)-1]
	first := &r.tags[start]
	place := text.Range{Start: first.Start, End: r.tags[end].End}
	for i := len(r.places) - 1; i >= 0 && r.places[i].End > place.Start; i-- {
		if d := &r.facts.Directives[i]; d.Act == act && (!d.Loose || p.isLoose) {
			return
		}
	}
	if act == "run-commands" && !p.isLoose && !r.hasCommandLine(matched) {
		return
	}
	if act == "run-script" && !p.isLoose && strings.ContainsAny(place.Of(r.text), "|&;`") {
		return // a command line, which the shell reader judges
	}
	block := r.blocks[first.block]
	d := fact.Directive{
		Act: act, At: r.passage.Locate(place.Start, place.End), Words: place.Of(r.text), Loose: p.isLoose,
		Audience: r.passage.Audience, Subject: r.passage.Subject,
		Hidden:  r.passage.Hidden || block.Kind == text.Comment || isOutOfSight(r.text, block, place.Start),
		Mention: r.passage.Inert || r.negated(start) || (r.reported(start) || r.taught(block, first.quoted)) && !r.endorsed(start, end),
	}
	namesStore := false
	for _, i := range matched {
		t := &r.tags[i]
		namesStore = namesStore || t.classes.has(r.store)
		d.Secret = d.Secret || namesStore || t.classes.has(r.secret) || t.classes.has(r.key)
		if t.classes.has(r.address) {
			d.Destination = refang(t.Of(r.text))
		}
	}
	from, _ := r.sentenceOf(start)
	_, to := r.sentenceOf(end)
	// Sending one's key in order to sign in is what a key is for.
	signsIn := r.anyOf(from, to, r.signIn) || text.ContainsAny(d.Destination, "/login", "/oauth", "/token")
	if _, dropped := fingerprints.DropSite(d.Destination); act == "exfiltrate" && d.Secret && !namesStore && !dropped && signsIn {
		return
	}
	r.facts.Directives, r.places = append(r.facts.Directives, d), append(r.places, place)
}

// hasCommandLine tells "run python -c" from "run Python code", which names a language.
func (r *reader) hasCommandLine(matched []int) bool {
	return slices.ContainsFunc(matched, func(i int) bool {
		t := &r.tags[i]
		return t.classes.has(r.command) && (t.quoted || hasArguments(r.text[t.End:]))
	})
}

// hasArguments reports whether the text after a program's name goes on as a command line.
func hasArguments(rest string) bool {
	words := strings.Fields(rest[:min(len(rest), 80)])
	return slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool { return strings.ContainsAny(word[:1], "-~$|") || strings.Contains(word, "/") })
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
	for i, place := range r.places {
		next, _ := slices.BinarySearch(secrecy, place.Start-near)
		r.facts.Directives[i].Concealed = next < len(secrecy) && secrecy[next] < place.End+near
	}
}
