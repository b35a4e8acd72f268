package source

import (
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// What is kept when there is not room for everything. A value that loses known
// text carries a [fact.Loss], which is a gap if the value is then run.

func lostReason(e *fact.Effect) string {
	if e.Kind == fact.Send {
		return "it sends too many secrets at once for each to be followed"
	}
	return "it runs something that is too long, or built from too many parts, to be followed"
}

// lacking returns v, marked as having lost something.
func (v *value) lacking(loss fact.Loss) *value { return v.with([]*fact.Origin{loss.Origin()}) }

// withRemains adds to origins what is left of a value that is dropped.
func withRemains(origins []*fact.Origin, v *value) []*fact.Origin {
	own := v.origins
	// A download within known text may have been a mere value there, which nothing will show any more.
	if v.isText() && !fact.StartsUnknown(v.text) && fact.Find(own, fact.Download) != nil {
		own = slices.Clone(own)
		for i, o := range own {
			if o.Kind == fact.Download {
				own[i] = fact.AsGuesses(own[i : i+1])[0]
			}
		}
	}
	if origins = fact.Union(origins, own); v.object != nil && !v.object.isClass {
		origins = fact.Union(origins, v.object.origins)
	}
	var loss fact.Loss
	switch {
	case v.closure != nil || v.api.isRunner():
		loss = fact.LostFunction
	case (v.isText() || !fact.LostText.In(origins)) && v.mayHoldNotable():
		loss = fact.LostText
	case v.isText() && isWebAddress(v.text):
		loss = fact.LostAddress
	}
	if loss == "" || loss.In(origins) {
		return origins
	}
	return fact.Union(origins, []*fact.Origin{loss.Origin()})
}

// withRecord keeps a small record that has no room, if it could matter, in one choice that stands for
// all such. What is lost is then lost to one member, and not to its neighbours. It returns nil for any other value.
func withRecord(choices []*value, v *value) []*value {
	const mostMembers = 8
	o := v.object
	if o == nil || o.isList || o.isClass || o.classes != nil || o.isMerging || v.closure != nil || v.handle != nil || len(o.names) > mostMembers || !v.mayHoldNotable() {
		return nil
	}
	i := slices.IndexFunc(choices, func(choice *value) bool { return choice.object != nil && choice.object.isMerged })
	if i < 0 {
		i, choices = len(choices), append(choices, &value{object: &object{isMerged: true}})
	}
	merged := choices[i].object
	if merged == o || len(merged.names) > 4*mostMembers {
		return nil
	}
	o.isMerging = true // since a record may hold itself
	for i, name := range o.names {
		merged.merge(name, o.values[i])
	}
	merged.mergeRest(o.rest.with(v.origins))
	o.isMerging = false
	return choices
}

// callLost leaves a gap if a function that was dropped may be called with something that matters.
func (in *interpreter) callLost(callee *value, c *call) {
	matters := func(v *value) bool {
		return v.holds(isNotable, 1) || v.holds(isAddress, 0) || isSensitive(v.taint())
	}
	if !in.inLibrary && fact.LostFunction.In(callee.origins) && slices.ContainsFunc(c.everything(), matters) {
		in.facts.Unread(c.span(), "a call in it could lead to too many functions to trace each one")
	}
}

// holds reports whether v is or has a string that passes a test. It parses nothing.
func (v *value) holds(test func(*value) bool, depth int) bool {
	return slices.ContainsFunc(v.options(), func(v *value) bool { return v.lookFor(test, depth, new(int)) })
}

// mostLooks bounds a search, since choices of lists of choices multiply.
const mostLooks = 1 << 14

// lookFor is holds for one choice. It counts its work in looks.
func (v *value) lookFor(test func(*value) bool, depth int, looks *int) bool {
	const mostMembers = 64 // a longer list is looked into when it is run
	within := func(members []*value) bool {
		return slices.ContainsFunc(members[:min(len(members), mostMembers)], func(member *value) bool {
			return *looks < mostLooks && slices.ContainsFunc(member.options(), func(v *value) bool { return v.lookFor(test, depth-1, looks) })
		})
	}
	o := v.object
	*looks++
	return v.isText() && test(v) || depth > 0 && o != nil && len(o.classes) == 0 && !o.isClass && (within(o.items) || within(o.values))
}

// mayHoldNotable gives an object one allowance of looks, however often it is dropped.
func (v *value) mayHoldNotable() bool {
	if v.object == nil {
		return v.holds(isNotable, 0)
	}
	return v.lookFor(isNotable, 2, &v.object.looks)
}

// A grade says how much a string could matter by itself.
type grade uint8

const (
	ungraded grade = iota
	plainText
	notableText // it names a sensitive path, or has a URL among other words
	commandText // it has the words and the punctuation of a command that does harm
)

// isNotable reports whether a string could decide a finding by itself.
func isNotable(s *value) bool { return s.graded() >= notableText }

func mayBeCommand(s *value) bool { return s.graded() == commandText }

func (v *value) graded() grade {
	const longestPath = 4096
	switch s := v.text; {
	case v.kind != isString:
		return plainText
	case v.grade != ungraded:
	case strings.Contains(s, " ") && (strings.ContainsAny(s, "|;&`") || text.ContainsAny(s, "$(", "<(", " -")) && commandWords().Finds(" "+s):
		v.grade = commandText
	case len(s) <= longestPath && (strings.Contains(s, " ") && strings.Contains(s, "://") && hasAddress().MatchString(s) || notablePaths().Finds(" "+s)):
		v.grade = notableText
	default:
		v.grade = plainText
	}
	return v.grade
}

// hasAddress tells a URL from a message that names a scheme.
var hasAddress = text.Lazy(`://[^\s,)]`)

var notablePaths = sync.OnceValue(func() *text.Prefilter {
	literals := fingerprints.PathLiterals(fingerprints.Credentials, fingerprints.Startup, fingerprints.Personal)
	return text.NewPrefilter(map[text.Topic][]string{text.TopicRisk: literals})
})

var commandWords = sync.OnceValue(func() *text.Prefilter {
	return text.NewPrefilter(map[text.Topic][]string{text.TopicCommand: shell.Literals()})
})
