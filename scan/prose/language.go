package prose

import (
	"embed"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vetgate/vetgate/scan/table"
)

// A language is one file of word lists; languages/english.txt explains them. It may
// leave out any list, and is loaded when a text first shows its script or its words.
//
//go:embed languages/*.txt
var languageFiles embed.FS

type language struct {
	name    string
	scripts []*unicode.RangeTable
	lexicon func() *lexicon
}

// languageSet has a bit for each language. English, the first, is always read.
type languageSet uint64

type languageIndex struct {
	all   []language
	hints keyMap[hint]
}

// A hint is what is known of a word before any language is loaded.
type hint struct {
	// of holds the languages of which it is one of the commonest.
	of languageSet
	// joins is set if a comma before it is only spelling, as before the German "dass".
	joins bool
}

// fewWords is the length of a block in which one hint is enough.
const fewWords = 12

// A hintCount counts a block's hints for each language.
type hintCount [64]int32

func (c *hintCount) add(set languageSet) {
	for ; set != 0; set &= set - 1 {
		c[bits.TrailingZeros64(uint64(set))]++
	}
}

// likeliest returns the languages that a block of so many words may be in. Sister
// languages share words, and a long text has a stray word of any.
func (c *hintCount) likeliest(words int) (set languageSet) {
	if *c == (hintCount{}) {
		return 0
	}
	needed := max((slices.Max(c[:])+1)/2, int32(min(1+words/fewWords, 2)))
	for i, count := range c {
		if count >= needed {
			set |= 1 << i
		}
	}
	return set
}

var languages = sync.OnceValue(func() *languageIndex {
	files, _ := languageFiles.ReadDir("languages")
	index := &languageIndex{all: make([]language, 1, len(files)), hints: keyMap[hint]{values: make(map[key]hint, 256)}}
	for _, file := range files {
		l := language{name: file.Name(), lexicon: sync.OnceValue(func() *lexicon { return newLexicon(listsIn(file.Name(), math.MaxInt64)) })}
		if l.name == "english.txt" {
			index.all[0] = l
			continue
		}
		lists := listsIn(l.name, hintsWithin)
		for _, list := range []string{"hints", "joins"} {
			for word := range strings.FieldsSeq(strings.Join(lists[list], " ")) {
				if script := unicode.Scripts[word]; script != nil {
					l.scripts = append(l.scripts, script)
				} else if t := (tokenizer{text: word}); t.next() {
					h := index.hints.get(keyOf(t.word))
					if h.joins = h.joins || list == "joins"; list == "hints" {
						h.of |= 1 << len(index.all)
					}
					index.hints.set(keyOf(t.word), h)
				}
			}
		}
		index.all = append(index.all, l)
	}
	return index
})

// hintsWithin is the part of a language's file that is read at start-up.
const hintsWithin = 1 << 10

// listsIn parses the first bytes of a language's file.
func listsIn(name string, most int64) table.Table {
	file, _ := languageFiles.Open("languages/" + name)
	var head strings.Builder
	_, _ = io.Copy(&head, io.LimitReader(file, most)) // an embedded file cannot fail
	return table.Parse(head.String())
}

// writtenIn returns the languages whose script a letter is of.
func (x *languageIndex) writtenIn(letter rune) (set languageSet) {
	for i, l := range x.all {
		if unicode.In(letter, l.scripts...) {
			set |= 1 << i
		}
	}
	return set
}

// A lexicon holds the phrases of a language, and every start of one.
type lexicon struct {
	// places holds where in entries each run is.
	places  keyMap[int32]
	entries []entry
	// endings lists, by their last byte and longest first, those that a stem sheds.
	endings [256][]string
	// needsPlace is set where only its place tells a verb from a noun.
	needsPlace bool
}

type entry struct {
	classes classSet
	// goesOn is set if a longer phrase starts with the run.
	goesOn bool
}

func newLexicon(lists table.Table) *lexicon {
	l, acts := &lexicon{places: keyMap[int32]{values: make(map[key]int32, 4096)}, entries: make([]entry, 1, 4096), needsPlace: lists["before-verb"] != nil}, theActs()
	for ending := range strings.FieldsSeq(strings.Join(lists["endings"], " ")) {
		if t := (tokenizer{text: ending}); t.next() && len(t.word) > 0 {
			last := t.word[len(t.word)-1]
			l.endings[last] = append(l.endings[last], string(t.word))
			slices.SortStableFunc(l.endings[last], func(a, b string) int { return len(b) - len(a) })
		}
	}
	t := tokenizer{}
	for name := range lists {
		c, isUsed := acts.classes[name]
		if !isUsed {
			continue
		}
		classes := setOf(c)
		if acts.verbs.has(c) {
			classes = setOf(c, verb)
		}
		for phrase := range lists.EachPhrase(name) {
			var run key
			for t = (tokenizer{text: phrase, word: t.word[:0]}); t.next(); run = run.then(l.stem(t.word)) {
				if run != 0 {
					l.add(run).goesOn = true
				}
			}
			known := l.add(run)
			known.classes = known.classes.with(classes)
		}
	}
	return l
}

// entry returns what is known of a run. The first entry is the empty one.
func (l *lexicon) entry(run key) entry { return l.entries[l.places.get(run)] }

func (l *lexicon) add(run key) *entry {
	place := l.places.get(run)
	if place == 0 {
		place, l.entries = int32(len(l.entries)), append(l.entries, entry{})
		l.places.set(run, place)
	}
	return &l.entries[place]
}

// stem returns the key that all the regular forms of a word share.
func (l *lexicon) stem(word []byte) key {
	const shortest = 4
	if len(word) == shortest && word[3] == 's' && word[2] != 's' {
		return keyOf(word[:3]) // as in "keys"
	} else if len(word) <= shortest {
		return keyOf(word)
	}
	for _, ending := range l.endings[word[len(word)-1]] {
		if rest := len(word) - len(ending); rest >= shortest && string(word[rest:]) == ending {
			word = word[:rest]
			break
		}
	}
	if last := len(word) - 1; last >= shortest && word[last] == word[last-1] {
		word = word[:last] // as in "skipped"
	}
	return keyOf(word)
}
