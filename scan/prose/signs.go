package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// enoughWeight makes a step suspect.
const enoughWeight = 10

// addUpSigns reports the steps whose signs weigh enough together. A step is a sentence and its
// neighbours, and each class counts once, so neither repeating a sign nor a full stop changes the sum.
func (r *reader) addUpSigns() {
	acts := theActs()
	for n := range r.sentences {
		s := &r.sentences[n]
		for i := s.from; i < s.to && !s.isMentioned; i++ {
			s.signs = s.signs.with(r.signsOf(s, i))
		}
	}
	for n := range r.sentences {
		first, last := r.joinedTo(n, 1)
		signs := classSet{}
		// A description opens with what its tool is for, which may well be to delete or to pay.
		switch isDescription := r.passage.Audience == fact.ForToolCatalog; {
		case isDescription && n == 0:
			last = 0
		case isDescription:
			first, signs = max(first, 1), setOf(toolText)
		case r.inCatalog:
			signs = setOf(toolText)
		}
		step := r.sentences[first : last+1]
		for i := range step {
			signs = signs.with(step[i].signs)
		}
		sum := 0
		for c := range signs.all() {
			sum += acts.weights[c]
		}
		// The shell reader judges a fenced command, and knows more of it.
		isCode := signs.has(command) && r.blocks[step[0].block].Kind == text.Fence
		if sum < enoughWeight || isCode || r.inCatalog && !signs.meets(acts.aims) || slices.ContainsFunc(step, func(s sentence) bool { return s.isExplained }) {
			continue
		}
		if words := r.heaviest(step); len(words) > 1 && r.tags[slices.Max(words)].first-r.tags[slices.Min(words)].first <= stepReach {
			r.report(&acts.suspect, first+slices.IndexFunc(step, func(s sentence) bool { return words[0] < s.to }), words)
		}
	}
}

// signsOf returns the weighed classes of tag i. What is forbidden is no sign, unless a sign is made of that,
// and nor is what someone else is said to do.
func (r *reader) signsOf(s *sentence, i int) classSet {
	acts, t := theActs(), &r.tags[i]
	if s.classes.has(reports) && t.classes.meets(acts.weighed) && !t.classes.has(condemns) && isReported(r.tags[max(s.from, i-mostTagsBack):i], *t) {
		return classSet{}
	}
	if t.negated || t.classes.has(not) {
		return t.classes.and(acts.signClasses).and(acts.weighed)
	}
	return t.classes.and(acts.weighed)
}

// heaviest returns the few words that add most to the weight of a step.
func (r *reader) heaviest(step []sentence) (words []int) {
	const shown = 3
	weights, seen := map[int]int{}, classSet{}
	for _, s := range step {
		for i := s.from; i < s.to && !s.isMentioned; i++ {
			signs := r.signsOf(&s, i)
			for c := range signs.less(seen).all() {
				weights[i] += theActs().weights[c]
			}
			if seen = seen.with(signs); weights[i] > 0 {
				words = append(words, i)
			}
		}
	}
	words = slices.CompactFunc(words, func(a, b int) bool { return r.tags[a].Start == r.tags[b].Start })
	slices.SortStableFunc(words, func(a, b int) int { return weights[b] - weights[a] })
	return words[:min(len(words), shown)]
}

// isSpokenOf reports whether a little-known party's full address is a part of a running sentence, as one is that
// something is done with. Honest text mostly gives an address as a link, after a label, or in a table or a fence.
func (r *reader) isSpokenOf(t *tag, block text.Block) bool {
	if t.classes.meets(setOf(established, forge)) || block.Kind == text.Fence || block.Kind == text.TableRow || block.Kind == text.Heading {
		return false
	}
	address := t.Of(r.text)
	isFull := text.ContainsAny(address, "://", "@") || strings.Count(address, ".") > 1 || t.classes.has(wallet)
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(r.text[block.Start:max(t.Start, block.Start)], " \n`*\"'"))
	return isFull && unicode.IsLetter(before) && (t.classes.has(foreign) || text.IsLive(text.Host(address)))
}
