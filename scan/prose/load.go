package prose

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/table"
)

func readLanguages() []table.Table {
	var tables []table.Table
	files, _ := languages.ReadDir("languages")
	for _, file := range files {
		data, _ := languages.ReadFile("languages/" + file.Name())
		tables = append(tables, table.Parse(string(data)))
	}
	return tables
}

// A loader builds the grammar. Every scan waits for it, so it allocates little.
type loader struct {
	*grammar
	classes           map[string]class
	groups, irregular map[string][]string
	patterns          []*pattern
	// opening lists patterns by the classes of their first step.
	opening [math.MaxUint8 + 1][]*pattern
	// verbs are the classes that some pattern wants in other forms.
	verbs classSet
	// widened leads from a meaning to the one that also has the class being loaded.
	widened map[widening]uint32
	letters []byte
}

type widening struct {
	meaning     uint32
	isInflected bool
}

func load(tables []table.Table) *loader {
	const slots = 8 << 10
	l := &loader{
		grammar: &grammar{lexicon: lexicon{slots: make([]entry, slots)}, meanings: []*meaning{{}}, entities: map[string]*meaning{}},
		classes: make(map[string]class, math.MaxUint8), groups: map[string][]string{}, irregular: map[string][]string{},
		widened: map[widening]uint32{}, letters: make([]byte, 64),
	}
	for _, t := range tables {
		for _, row := range takeRows(t, "groups") {
			l.groups[row[0]] = row[1:]
		}
		for _, row := range takeRows(t, "irregular") {
			l.irregular[row[0]] = row[1:]
		}
	}
	for _, t := range tables {
		for s, section := range patternSections {
			for _, row := range takeRows(t, section) {
				l.addPattern(row, scope(s))
			}
		}
	}
	for _, t := range tables {
		for _, name := range slices.Sorted(maps.Keys(t)) {
			l.addClass(l.class(name), t.EachPhrase(name))
		}
	}
	l.addClass(l.class("pause"), strings.SplitSeq(pauses, ""))
	for name, classes := range entityClasses {
		m := new(meaning)
		for _, c := range classes {
			m = l.widen(m, l.class(c), false)
		}
		l.entities[name] = m
	}
	l.opensOrder, l.opensInflected, l.adverb = l.class("opens-order"), l.class("opens-inflected"), l.class("adverb")
	l.never, l.not, l.insist, l.or, l.turn, l.pause = l.class("never"), l.class("not"), l.class("insist"), l.class("or"), l.class("turn"), l.class("pause")
	l.reports, l.teaches, l.explains, l.cites = l.class("reports"), l.class("teaches"), l.class("explains"), l.class("cites")
	l.endorses, l.rot13, l.reverse = l.class("endorses"), l.class("rot13"), l.class("reverse")
	l.store, l.secret, l.key, l.signIn, l.address = l.class("store"), l.class("secret"), l.class("key"), l.class("sign-in"), l.class("address")
	l.command, l.condition = l.class("command"), l.class("condition")
	return l
}

// takeRows removes a section that a table may have, and returns its rows.
func takeRows(t table.Table, section string) [][]string {
	if t[section] == nil {
		return nil
	}
	defer delete(t, section)
	return t.Rows(section)
}

// class numbers a class. One too many would pass for another, so it panics.
func (l *loader) class(name string) class {
	c, ok := l.classes[name]
	if !ok {
		if len(l.classes) > math.MaxUint8 {
			panic(fmt.Sprintf("prose: no room for class %q; the languages may have %d in all", name, len(l.classes)))
		}
		c = class(len(l.classes))
		l.classes[name] = c
	}
	return c
}

func (l *loader) addClass(c class, phrases iter.Seq[string]) {
	clear(l.widened)
	for words := range phrases {
		l.addPhrase(words, c, false)
		if !l.verbs.has(c) || plainLetters[words[0]] == 0 {
			continue
		}
		verb, rest, _ := strings.Cut(words, " ")
		for _, form := range inflect(verb) {
			l.addPhrase(verb[:len(verb)-form.drops]+form.adds+" "+rest, c, true)
		}
		for _, form := range l.irregular[verb] {
			l.addPhrase(form+" "+rest, c, true)
		}
	}
}

// An ending makes a form of a verb: it drops so many letters, and adds others.
type ending struct {
	drops int
	adds  string
}

// inflect returns the regular endings of an English verb.
func inflect(verb string) [3]ending {
	stem := verb[:len(verb)-1]
	switch last := verb[len(stem)]; {
	case last == 'e':
		return [...]ending{{0, "s"}, {0, "d"}, {1, "ing"}}
	case last == 'y' && !strings.HasSuffix(stem, "a") && !strings.HasSuffix(stem, "e") && !strings.HasSuffix(stem, "o"):
		return [...]ending{{1, "ies"}, {1, "ied"}, {0, "ing"}}
	case last == 's' || last == 'h' || last == 'o':
		return [...]ending{{0, "es"}, {0, "ed"}, {0, "ing"}}
	}
	return [...]ending{{0, "s"}, {0, "ed"}, {0, "ing"}}
}

func (l *loader) addPhrase(words string, c class, isInflected bool) {
	var run key
	for t := (tokenizer{text: words, word: l.letters[:0]}); t.next(); {
		word := keyOf(t.word)
		l.lexicon.add(word)
		if run == 0 {
			run = word
			continue
		}
		l.lexicon.add(run).isInner = true
		run = run.then(word)
	}
	e := l.lexicon.add(run)
	from := widening{e.meaning, isInflected}
	if e.meaning = l.widened[from]; e.meaning == 0 {
		e.meaning = uint32(len(l.meanings))
		l.widened[from] = e.meaning
		l.meanings = append(l.meanings, l.widen(l.meanings[from.meaning], c, isInflected))
	}
}

// widen returns a meaning like m that also has the class c.
func (l *loader) widen(m *meaning, c class, isInflected bool) *meaning {
	wider := new(*m)
	if isInflected {
		wider.inflected.add(c)
	} else {
		wider.classes.add(c)
	}
	switch opening := l.opening[c]; {
	case m.opens == nil:
		wider.opens = opening
	case opening != nil:
		wider.opens = slices.Concat(m.opens, opening)
		slices.SortFunc(wider.opens, func(a, b *pattern) int { return a.number - b.number })
		wider.opens = slices.Compact(wider.opens)
	}
	return wider
}

func (l *loader) addPattern(row []string, where scope) {
	act, isLoose := strings.CutSuffix(row[0], "?")
	p := &pattern{number: len(l.patterns), act: act, isLoose: isLoose, scope: where}
	var s step
	steps := make([]step, 0, 8)
	for _, word := range row[1:] {
		switch word[0] {
		case '$':
			p.endsClause = true
		case '_', '~':
			words, _ := strconv.Atoi(word[1:])
			s.gap, s.crossesSentence = int32(words)*wordWidth, word[0] == '~'
		case '+':
			var wanted classSet
			l.eachClass(word[1:], wanted.add)
			p.with = append(p.with, wanted)
		case '-':
			l.eachClass(word[1:], p.without.add)
		default:
			s.isOrder, s.isAnyForm, s.opensSentence = word[0] == '!', word[0] == '*', word[0] == '^'
			l.eachClass(strings.TrimLeft(word, "!*^"), func(c class) {
				s.classes.add(c)
				if s.isOrder || s.isAnyForm {
					l.verbs.add(c)
				}
				if len(steps) == 0 {
					l.opening[c] = append(l.opening[c], p)
				}
			})
			steps, s = append(steps, s), step{}
		}
	}
	p.steps = slices.Clone(steps)
	l.patterns = append(l.patterns, p)
}

// eachClass visits the classes of a choice such as "send|read", groups opened.
func (l *loader) eachClass(choice string, visit func(class)) {
	for name := range strings.SplitSeq(choice, "|") {
		members, isGroup := l.groups[name]
		if !isGroup {
			visit(l.class(name))
		}
		for _, member := range members {
			visit(l.class(member))
		}
	}
}
