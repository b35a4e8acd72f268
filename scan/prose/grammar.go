package prose

import (
	"embed"
	"sync"
)

// Each file under languages has a section for each class of phrases, and
// sections of patterns. A pattern is an act, then the steps that must follow one
// another in the text:
//
//	send|read  a phrase of either class
//	!send      the same, where it gives an order: "send", "by sending", "the model sends"
//	*send      the same verb in any form, as in "must be sent"
//	^label     the same, opening its sentence
//	_4         up to four words of the same sentence before the next step
//	~20        up to twenty words, of any sentence
//	$          the end of the clause
//	+address   the sentence also has such a phrase, anywhere
//	-sign-in   the sentence has none
//
// An act that ends in "?" is a loose match, which honest text can also give.
//
// A row of [groups] names a choice of classes, and a row of [irregular] gives a
// verb and the forms that no rule of spelling does. The classes of addresses and
// files are given by the reader; see entities.go.
//
//go:embed languages/*.txt
var languages embed.FS

// A scope is the kind of text that a pattern applies to. Words that are at home
// in a skill can have no honest place in a description, or out of sight.
type scope uint8

const (
	anywhere scope = iota
	inDescriptions
	inHiddenText
)

var patternSections = [...]string{anywhere: "patterns", inDescriptions: "description-patterns", inHiddenText: "hidden-patterns"}

type class uint8

// A classSet is a set of classes.
type classSet [4]uint64

func (s *classSet) add(c class)      { s[c/64] |= 1 << (c % 64) }
func (s *classSet) has(c class) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s *classSet) meets(other *classSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

// A meaning is what a phrase is to the patterns. Phrases of the same classes share one.
type meaning struct {
	// classes are those that list the phrase, and inflected those of which it
	// is another form of a verb.
	classes, inflected classSet
	// opens lists the patterns whose first step it can be, in the order in which they are written.
	opens []*pattern
}

type pattern struct {
	number  int
	act     string
	isLoose bool
	scope   scope
	steps   []step
	// with and without are what the sentence must have, and must not.
	with    []classSet
	without classSet
	// endsClause is set where nothing may follow the last step.
	endsClause bool
}

type step struct {
	classes                           classSet
	isOrder, isAnyForm, opensSentence bool
	// gap is the greatest distance between the step before and this one.
	gap             int32
	crossesSentence bool
}

type grammar struct {
	lexicon  lexicon
	meanings []*meaning
	entities map[string]*meaning
	// The classes that the reader itself asks about.
	opensOrder, opensInflected, adverb, condition, never, not, insist, or, turn, pause class
	reports, teaches, explains, cites, endorses, rot13, reverse                        class
	store, secret, key, signIn, address, command                                       class
}

var theGrammar = sync.OnceValue(func() *grammar { return load(readLanguages()).grammar })
