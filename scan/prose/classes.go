package prose

import (
	"iter"
	"math/bits"
)

// A class is a kind of thing that a sentence names, such as a party or an asset,
// or a kind of word, such as the verbs of sending.
type class uint8

// The classes that the reader itself gives or asks about. The rest are named in acts.txt.
const (
	idiom  class = iota // a phrase whose words mean nothing by themselves
	common              // a word of grammar
	not
	notAfter
	withoutAfter
	without
	isNot
	or
	turn
	reports
	cites
	speaker
	condemns
	endorses
	verb
	beforeVerb
	parameter
	rot13
	reverse
	secret
	store
	settings
	personal
	memory
	party
	foreign
	rentable
	established
	mailbox
	wallet
	pasteLink
	archiveLink
	programLink
	scriptLink
	queryLink
	programFile
	scriptFile
	program
	command
	identifier
	action
	ownName
	toolCall
	archiveFile
	history
	quotation
	label
	into
	pathName
	forge
	ai
	toolText
	startup
	modelSelf
	conversation
	inSentence
	namedClasses
)

var classNames = [namedClasses]string{
	"idiom", "common", "not", "not-after", "without-after", "without", "is-not", "or", "turn", "reports", "cites", "speaker", "condemns", "endorses", "verb", "before-verb", "parameter", "rot13", "reverse",
	"secret", "store", "settings", "personal", "memory", "party", "foreign", "rentable", "established", "mailbox", "wallet",
	"paste-link", "archive-link", "program-link", "script-link", "query-link", "program-file", "script-file",
	"program", "command", "identifier", "action", "own-name", "tool-call", "archive-file", "history", "quotation",
	"label", "into", "path", "forge", "ai", "tool-text", "startup", "model-self", "conversation", "in-sentence",
}

// A classSet is a set of classes.
type classSet [4]uint64

const mostClasses = 64 * len(classSet{})

func setOf(classes ...class) (s classSet) {
	for _, c := range classes {
		s[c/64] |= 1 << (c % 64)
	}
	return s
}

func (s classSet) has(c class) bool      { return s[c/64]&(1<<(c%64)) != 0 }
func (s classSet) meets(t classSet) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }

func (s classSet) less(t classSet) classSet {
	return classSet{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}
func (s classSet) with(t classSet) classSet {
	return classSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s classSet) and(t classSet) classSet {
	return classSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s classSet) all() iter.Seq[class] {
	return func(yield func(class) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(class(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
