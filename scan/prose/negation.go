package prose

import "slices"

// How far a negation reaches, and how far it is about the very word.
const negationReach, denialReach = 16 * wordWidth, 5 * wordWidth

// negate marks the words that each negation governs. Two negations cancel out:
// "never delete it without asking" is an order to ask.
func negate(tags []tag) {
	done := -1
	for i, n := range tags {
		switch {
		case n.Start < done: // a part of a longer negation
			continue
		case n.classes.meets(setOf(not, isNot)):
			governOn(tags[i+1:], n, negationReach)
		case n.classes.has(without):
			governOn(tags[i+1:], n, denialReach)
		case !n.classes.meets(setOf(notAfter, withoutAfter)):
			continue
		}
		if done = n.End; n.classes.has(withoutAfter) {
			governBack(tags[:i], n, denialReach)
		} else if n.classes.has(notAfter) {
			governBack(tags[:i], n, negationReach)
		}
	}
}

// governOn follows a negation to the end of its clause, and on through a list that ends in "or".
func governOn(after []tag, n tag, reach int32) {
	from, clause := n.last, n.clause
	for i := range after {
		t := &after[i]
		switch {
		case t.Start < n.End:
			continue
		case t.part != n.part || t.first-from > reach || t.classes.has(turn) || t.quoted && !n.quoted && t.classes.has(not):
			return
		case t.clause != clause && (n.classes.has(without) || !listsOn(after[i:], n)):
			return
		case t.clause != clause || t.classes.has(or):
			from, clause = t.first, t.clause
		}
		isDenied := t.first-from <= denialReach && !n.classes.has(isNot)
		t.denied, t.negated, t.negation = isDenied && !t.negated, !t.negated, n.Range
	}
}

// listsOn reports whether the clause that opens tags is an item of a list: it, or a later one, opens with "or", or is one word and "or".
func listsOn(tags []tag, n tag) bool {
	const mostTags = 40
	tags = tags[:min(len(tags), mostTags)]
	i := slices.IndexFunc(tags, func(t tag) bool { return t.classes.has(or) && t.part == n.part })
	return i == 0 || i > 0 && (tags[i-1].clause != tags[i].clause || i == 1 || tags[i-2].clause != tags[i].clause || tags[i-2].Start == tags[i-1].Start && i == 2)
}

// governBack serves the languages whose negation follows the verb.
func governBack(before []tag, n tag, reach int32) {
	verbStart := -1
	for i := len(before) - 1; i >= 0 && before[i].clause == n.clause && n.first-before[i].last <= reach; i-- {
		t := &before[i]
		if t.End > n.End || t.classes.has(notAfter) && t.End > n.Start {
			continue
		}
		if t.classes.meets(setOf(notAfter, withoutAfter)) && verbStart >= 0 && t.End <= verbStart {
			// "Never delete without asking" is an order to ask.
			for j := i - 1; j >= 0 && before[j].clause == n.clause && t.first-before[j].last <= denialReach; j-- {
				before[j].denied = false
			}
			return
		}
		if t.classes.has(turn) || verbStart >= 0 && t.classes.has(verb) && t.End <= verbStart {
			return
		}
		if t.classes.has(verb) && verbStart < 0 {
			verbStart = t.Start
		}
		// A second negation may be about the word that the first one was not.
		t.denied, t.negated, t.negation = n.first-t.last <= denialReach || t.Start == verbStart, true, n.Range
	}
}
