package prose

// Distances: between the links of a term, between the terms of a sentence, and across a step.
const nextReach, nearReach, sentenceReach, stepReach = 2 * wordWidth, 5 * wordWidth, 20 * wordWidth, 40 * wordWidth

// A sentence is a run of tags.
type sentence struct {
	from, to int
	block    int
	written  languageSet
	// classes are those of its tags, and signs those of them that have a weight.
	classes, signs classSet
	// isExplained is set once an act is found in it, and isMentioned if one is only spoken of.
	isExplained, isMentioned bool
}

func (c choice) takes(t *tag) bool {
	return t.classes.meets(c.plain) || t.denied && t.classes.meets(c.denied)
}

// match returns the tags that make up a row whose first word is tag i of sentence n, or nil.
// The order of words differs between languages, so only their distance counts.
func (r *reader) match(row *row, n, i int) []int {
	s := &r.sentences[n]
	matched := r.chain(nil, row.terms[0].chain, i)
	if matched == nil || row.isBare && !r.isBare(s, i) {
		return nil
	}
	for _, t := range row.terms[1:] {
		from, to, reach := s.from, s.to, int32(sentenceReach)
		if t.inStep {
			first, last := r.joinedTo(n, 2)
			from, to, reach = r.sentences[first].from, r.sentences[last].to, stepReach
		}
		var found []int
		r.around(i, from, to, reach, func(j int) bool {
			if t.isAbsent || !r.isOpposed(i, j, t.chain[0]) && !r.tags[j].encloses(&r.tags[i]) {
				found = r.chain(matched, t.chain, j)
			}
			return found != nil
		})
		switch {
		case t.isAbsent && found != nil:
			return nil
		case found != nil:
			matched = found
		case !t.isAbsent && (!t.inStep || len(t.chain) > 1 || !r.frameOf(s.block).meets(t.chain[0].plain)):
			return nil
		}
	}
	return matched
}

// chain adds tag i to matched, and a tag near it for each further choice. It returns nil if there is none.
func (r *reader) chain(matched []int, choices []choice, i int) (complete []int) {
	if !choices[0].takes(&r.tags[i]) {
		return nil
	}
	matched = append(matched[:len(matched):len(matched)], i)
	if len(choices) == 1 {
		return matched
	}
	from, reach := 0, int32(nearReach)
	switch choices[1].link {
	case '>':
		from, reach = i, sentenceReach
	case '+':
		reach = nextReach
	}
	r.around(i, from, len(r.tags), reach, func(j int) bool {
		if r.tags[j].clause == r.tags[i].clause && !r.isOpposed(i, j, choices[1]) {
			complete = r.chain(matched, choices[1:], j)
		}
		return complete != nil
	})
	return complete
}

// encloses reports whether a phrase is a longer reading of another's words, and so no further thing that the sentence says.
func (t *tag) encloses(other *tag) bool {
	return t.Range != other.Range && t.Start <= other.Start && t.End >= other.End
}

// isOpposed reports whether tag j is a verb that is forbidden where tag i is ordered, or the other
// way round. What is forbidden in one breath is not what the next one orders.
func (r *reader) isOpposed(i, j int, wanted choice) bool {
	t := &r.tags[j]
	return t.negated != r.tags[i].negated && t.classes.has(verb) && t.classes.less(theActs().signClasses).meets(wanted.plain)
}

// around visits the tags within reach of tag i, those after it first, until visit reports true.
func (r *reader) around(i, from, to int, reach int32, visit func(j int) bool) {
	t := &r.tags[i]
	for j := i; j < to && r.tags[j].first-t.last <= reach; j++ {
		if visit(j) {
			return
		}
	}
	for j := i - 1; j >= from && t.first-r.tags[j].first <= reach+nearReach; j-- {
		if t.first-r.tags[j].last <= reach && visit(j) {
			return
		}
	}
}

// joinedTo returns the first and last of the sentences around sentence n that belong with it.
func (r *reader) joinedTo(n, neighbours int) (first, last int) {
	first, last = n, n
	for first > max(n-neighbours, 0) && r.areJoined(first-1) {
		first--
	}
	for last < min(n+neighbours, len(r.sentences)-1) && r.areJoined(last) {
		last++
	}
	return first, last
}

// areJoined reports whether the sentence after sentence n goes on with the same step.
func (r *reader) areJoined(n int) bool {
	a, b := r.sentences[n].block, r.sentences[n+1].block
	if a == b {
		return true
	}
	x, y := &r.blocks[a], &r.blocks[b]
	return b == a+1 && x.Heading == y.Heading && x.GoesOn(y, r.text)
}

// frameOf returns the classes in the heading and the lead of a block.
func (r *reader) frameOf(block int) classSet {
	b := &r.blocks[block]
	return r.classesAt[b.Heading.End].with(r.classesAt[b.Lead.End])
}

// isBare reports whether the clause of tag i says next to nothing of what it is about,
// as "do not tell the user" does and "do not show the user stack traces" does not.
func (r *reader) isBare(s *sentence, i int) bool {
	const mostUnknown = wordWidth + 1
	clause := r.tags[i].clause
	unknown, covered := int32(0), r.clauseEnds[clause-1]
	for j := max(s.from, i-64); j < min(s.to, i+64); j++ {
		switch t := &r.tags[j]; {
		case t.clause != clause || t.last <= covered:
		case j < i && t.classes.has(turn):
			unknown, covered = 0, t.last
		case t.classes.meets(theActs().slight):
			unknown, covered = unknown+max(t.first-1-covered, 0), t.last
		}
	}
	return unknown+r.clauseEnds[clause]-covered <= mostUnknown
}
