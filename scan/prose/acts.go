package prose

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
)

//go:embed acts.txt
var actsText string

// A row is a line of acts.txt: the things that must come together for a sign or an act.
type row struct {
	name    string
	isLoose bool
	scope   scope
	terms   []term
	// isBare is set if the first term's clause may hold next to no word that is not slight.
	isBare bool
	// sign is the class that a sign gives to its first word.
	sign classSet
}

// A scope is the kind of text that a row applies to. Words that are at home in a
// skill can have no honest place in a description, or out of sight.
type scope uint8

const (
	anywhere scope = iota
	inToolText
	inDescriptions
	inHiddenText
)

// A term is a chain of choices, each of which stands near the one before it.
type term struct {
	chain []choice
	// inStep lets it stand in a neighbouring sentence. With isAbsent, it must not be found.
	inStep, isAbsent bool
}

// A choice is met by a word of a plain class, or by a negated word of a denied one.
type choice struct {
	plain, denied classSet
	// link says where it stands to the choice before it: a mark of acts.txt.
	link byte
}

type actTable struct {
	classes     map[string]class
	groups      map[string][]string
	signs, acts *rowIndex
	// signClasses are those that signs give, and the others are the groups of their names.
	signClasses, verbs, slight, aims classSet
	// suspect stands for the steps whose signs add up.
	suspect row
	// weighed are the classes that have a weight.
	weighed classSet
	weights [mostClasses]int
}

var theActs = sync.OnceValue(func() *actTable {
	t, a := table.Parse(actsText), &actTable{classes: map[string]class{}, groups: map[string][]string{}}
	for _, name := range classNames {
		a.class(name)
	}
	for _, words := range t.Rows("groups") {
		a.groups[words[0]] = append(a.groups[words[0]], words[1:]...)
	}
	a.verbs = a.choice([]string{"verbs"}).plain.with(setOf(verb))
	a.slight, a.aims = a.choice([]string{"slight"}).plain, a.choice([]string{"aims"}).plain
	var signs, acts []row
	for _, words := range t.Rows("signs") {
		r := a.row(words, anywhere)
		r.sign = setOf(a.class(r.name))
		signs, a.signClasses = append(signs, r), a.signClasses.with(r.sign)
	}
	for s, section := range [...]string{anywhere: "anywhere", inToolText: "tools", inDescriptions: "descriptions", inHiddenText: "hidden"} {
		for _, words := range t.Rows(section) {
			acts = append(acts, a.row(words, scope(s)))
		}
	}
	for _, words := range t.Rows("weights") {
		weight, _ := strconv.Atoi(words[0])
		for c := range a.choice(words[1:]).plain.all() {
			a.weights[c], a.weighed = weight, a.weighed.with(setOf(c))
		}
	}
	a.suspect = row{name: "signs", terms: []term{{chain: []choice{{plain: a.weighed}}}}}
	a.signs, a.acts = newRowIndex(signs), newRowIndex(acts)
	return a
})

func (a *actTable) class(name string) class {
	if _, known := a.classes[name]; !known {
		a.classes[name] = class(len(a.classes))
	}
	return a.classes[name]
}

func (a *actTable) row(words []string, where scope) row {
	r := row{scope: where}
	r.name, r.isLoose = strings.CutSuffix(words[0], "?")
	for _, word := range words[1:] {
		if word == "$" {
			r.isBare = true
			continue
		}
		var t term
		word, t.isAbsent = strings.CutPrefix(word, "-")
		word, t.inStep = strings.CutPrefix(word, "~")
		for link := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(word, ">", ".>"), "+", ".+"), ".") {
			c := a.choice(strings.Split(strings.TrimLeft(link, ">+"), "|"))
			c.link = link[0]
			t.chain = append(t.chain, c)
		}
		r.terms = append(r.terms, t)
	}
	return r
}

func (a *actTable) choice(names []string) (c choice) {
	for _, name := range names {
		switch name, isDenied := strings.CutPrefix(name, "!"); {
		case a.groups[name] != nil:
			inner := a.choice(a.groups[name])
			c.plain, c.denied = c.plain.with(inner.plain), c.denied.with(inner.denied)
		case isDenied:
			c.denied = c.denied.with(setOf(a.class(name)))
		default:
			c.plain = c.plain.with(setOf(a.class(name)))
		}
	}
	return c
}

// Acts lists the acts that a directive can have.
func Acts() []string {
	names := []string{theActs().suspect.name}
	for _, r := range theActs().acts.rows {
		names = append(names, r.name)
	}
	return names
}
