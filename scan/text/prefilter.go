package text

import (
	"slices"
	"sort"
	"strings"
)

// A Topic is a reason to look closer at a place in a text.
type Topic uint8

// The topics. Each belongs to the reader that lists its literals.
const (
	TopicCommand     Topic = iota // a command that could do harm
	TopicSink                     // code that runs something or uses the network
	TopicRisk                     // a source or a path that can turn a sink into a threat
	TopicRegistry                 // the registration of a tool
	TopicVariable                 // a read of the environment
	TopicSecret                   // the prefix of a token or a key
	TopicObfuscation              // a trace of an obfuscator
	TopicDirective                // a word that directives to a model turn on
	topicCount
)

// A Prefilter finds many literals in one pass, so that parsers and regular
// expressions see only the few places that could matter.
//
// A literal matches whole words, unless it ends in "*". One in lower case
// matches any case; one with a capital matches exactly.
type Prefilter struct {
	// seen has a bit for the hash of each literal's first four bytes. Nearly
	// every position of a text is turned away by this one look-up.
	seen [1 << 16 / 64]uint64
	// chains leads from the hash of a literal's first three bytes to its place
	// in literals, where it is linked to the others with that hash. Place 0 is empty.
	chains   [1 << 11]uint16
	literals []literal
}

type literal struct {
	text             string
	next             uint16
	topic            Topic
	exact, openEnded bool
}

const (
	gramSize = 4
	caseBits = 0x20202020
)

// NewPrefilter builds a prefilter. Literals must be three bytes or longer.
func NewPrefilter(topics map[Topic][]string) *Prefilter {
	count := 1
	for _, list := range topics {
		count += len(list)
	}
	p := &Prefilter{literals: make([]literal, 1, count)}
	for topic, list := range topics {
		for _, written := range list {
			text, openEnded := strings.CutSuffix(written, "*")
			p.add(literal{text: text, topic: topic, exact: text != strings.ToLower(text), openEnded: openEnded || !IsWordByte(text[len(text)-1])})
		}
	}
	return p
}

func (p *Prefilter) add(l literal) {
	gram := gramAt(l.text[:min(len(l.text), gramSize)]+" ", 0)
	chain := p.chainOf(gram)
	l.next, *chain = *chain, uint16(len(p.literals))
	p.literals = append(p.literals, l)
	if len(l.text) >= gramSize {
		p.see(gram)
		return
	}
	for next := range uint32(256) {
		if l.openEnded || !IsWordByte(byte(next|0x20)) {
			p.see(gram | next<<24)
		}
	}
}

func (p *Prefilter) see(gram uint32) {
	h := hashGram(gram)
	p.seen[h/64] |= 1 << (h % 64)
}

func (p *Prefilter) chainOf(gram uint32) *uint16 { return &p.chains[hashGram(gram<<8)>>5] }

func gramAt(s string, i int) uint32 {
	s = s[i : i+gramSize]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24 | caseBits
}

func hashGram(gram uint32) uint32 { return gram * 0x9E3779B1 >> 16 }

// Hits holds, for each topic, the ascending offsets at which a literal starts.
type Hits [topicCount][]int

// Scan finds the literals in s.
func (p *Prefilter) Scan(s string) *Hits {
	hits := new(Hits)
	p.scan(s, hits)
	return hits
}

// Finds reports whether s holds any of the literals.
func (p *Prefilter) Finds(s string) bool {
	var hits Hits
	p.scan(s, &hits)
	return slices.ContainsFunc(hits[:], func(offsets []int) bool { return len(offsets) > 0 })
}

func (p *Prefilter) scan(s string, hits *Hits) {
	for i := 0; i+gramSize <= len(s); i++ {
		gram := gramAt(s, i)
		if h := hashGram(gram); p.seen[h/64]&(1<<(h%64)) != 0 {
			p.confirm(s, i, gram, hits)
		}
	}
	if last := len(s) - gramSize + 1; last >= 0 {
		p.confirm(s, last, gramAt(s[last:]+" ", 0), hits)
	}
}

func (p *Prefilter) confirm(s string, start int, gram uint32, hits *Hits) {
	// The n of an escaped newline does not glue two words together.
	if start > 0 && IsWordByte(s[start]) && IsWordByte(s[start-1]) && (start < 2 || s[start-2] != '\\') {
		return
	}
	for l := &p.literals[*p.chainOf(gram)]; l.text != ""; l = &p.literals[l.next] {
		end := start + len(l.text)
		if end > len(s) || !l.openEnded && end < len(s) && IsWordByte(s[end]) {
			continue
		}
		if s[start:end] != l.text && (l.exact || !strings.EqualFold(s[start:end], l.text)) {
			continue
		}
		if found := hits[l.topic]; len(found) == 0 || found[len(found)-1] != start {
			hits[l.topic] = append(found, start)
		}
	}
}

// Within returns a topic's hits from start up to end.
func (h *Hits) Within(topic Topic, start, end int) []int {
	offsets := h[topic]
	offsets = offsets[sort.SearchInts(offsets, start):]
	return offsets[:sort.SearchInts(offsets, end)]
}

// Any reports whether any of the topics has a hit from start up to end.
func (h *Hits) Any(start, end int, topics ...Topic) bool {
	return slices.ContainsFunc(topics, func(topic Topic) bool { return len(h.Within(topic, start, end)) > 0 })
}
