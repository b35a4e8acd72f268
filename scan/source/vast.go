package source

import (
	"maps"
	"slices"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// A vast target, such as a framework or a vendor's repository of servers, is read as
// a bundle is: all that runs by itself or serves a tool, and of the rest what could matter.

const (
	// vastFrom is its amount of code, in which a bundle counts for no more than the smallest one.
	vastFrom = 8 << 20
	// mostShares bounds how often a module that every project imports is evaluated.
	mostShares = 16
	// sharesAtOnce bounds the memory.
	sharesAtOnce = 2
)

var leadWords = sync.OnceValue(func() *text.Prefilter {
	t := apiTable()
	return text.NewPrefilter(map[text.Topic][]string{text.TopicSink: slices.Concat(t.Words("leads"), t.Words("kept-names"))})
})

func weightOf(modules ...*module) (size int) {
	for _, m := range modules {
		size += min(len(m.Text), syntax.LargeFrom)
	}
	return size
}

// analyzeVast reads a few projects at a time, so that only their trees and values are held.
// An import still leads from any project into any other.
func (in *interpreter) analyzeVast(units []Unit, entries []*module) *fact.Facts {
	entries = slices.DeleteFunc(entries, func(m *module) bool {
		return m.isTest && !m.Hits.Any(0, len(m.Text), text.TopicRisk, text.TopicCommand, text.TopicSink) && !m.hidesNames()
	})
	facts := new(fact.Facts)
	for _, found := range parallel.MapAtOnce(sharesAtOnce, in.share(entries), func(share []*module) *fact.Facts {
		part := newInterpreter(in.language, in.files, false)
		all := part.adoptUnits(units)
		for _, m := range all {
			m.onDemand = true
		}
		for _, m := range entries {
			part.modules[m.At.File].sweptElsewhere = true
		}
		own := make([]*module, len(share))
		for i, m := range share {
			own[i] = part.modules[m.At.File]
			own[i].sweptElsewhere = false
		}
		return new(*part.analyze(all, own)) // a copy, which lets the interpreter go
	}) {
		facts.Add(found)
	}
	facts.Definitions = onceEach(facts.Definitions)
	return facts
}

// share deals modules out in the order of their projects, none of which it divides.
func (in *interpreter) share(entries []*module) (shares [][]*module) {
	projects := map[string][]*module{}
	for _, m := range entries {
		dir := ""
		if manifest := in.files.ResolveModule(m.At.File, manifestNames[in.language], ""); manifest != nil {
			dir = manifest.Dir()
		}
		projects[dir] = append(projects[dir], m)
	}
	full, room := weightOf(entries...)/mostShares+1, 0
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		if room <= 0 {
			shares, room = append(shares, nil), full
		}
		last := &shares[len(shares)-1]
		*last, room = append(*last, projects[dir]...), room-weightOf(projects[dir]...)
	}
	return shares
}

// manifestNames has the languages that can be read on demand, and the file that marks a project's folder.
var manifestNames = map[fact.Language]string{fact.JavaScript: "package.json", fact.Python: "pyproject.toml"}

// onceEach keeps one of what several shares have defined by importing the same module.
func onceEach(all []fact.Definition) (kept []fact.Definition) {
	places := map[registrationKey]int{}
	for _, d := range all {
		key := registrationKey{kind: d.Kind, name: d.Name, at: d.At}
		if i, isKnown := places[key]; !isKnown {
			places[key], kept = len(kept), append(kept, d)
		} else if kept[i].Unlisted || d.Traced && !d.Unlisted {
			kept[i] = d
		}
	}
	return kept
}
