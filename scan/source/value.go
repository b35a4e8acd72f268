package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// A value is what is known of something at run time. Each part is optional, and
// a nil value is one of which nothing is known.
type value struct {
	// text is a string, perhaps with holes, or the spelling of a constant or a regular expression.
	text string
	kind textKind
	// grade is that of the text, once it has been needed.
	grade grade
	// shared marks a value that outlives an analysis, and so must not be changed.
	shared bool
	// isRemains marks the choice that stands for all those which had no room, even once it is given members.
	isRemains bool
	// hole stands for this value in strings, once it has been put into one.
	hole rune
	// at is the literal that the text comes from.
	at fact.Span
	// joined is where a path was put together, if a tool's input is a part of it.
	joined *fact.Span
	// place is where a path that starts from a file's own leads, from the target's root.
	place string
	// origins is where the data comes from. An object's lies in its members too.
	origins []*fact.Origin

	object  *object
	closure *closure
	// api is set for a library's module or function, and for a client it returns.
	api    *api
	handle *handle
	// madeBy is the call of unknown code that returned this value.
	madeBy *call
	// gate is set for a condition that lets code act differently while it is examined.
	gate *fact.Origin
	// choices are set for a value that may be any of them.
	choices []*value
	// later computes the value when it is needed. Nothing in its result is put off.
	later func() *value
}

type textKind uint8

const (
	notText  textKind = iota
	isString          // also bytes
	isConstant
	// isToolName is the name of the tool being called. Only a test of this
	// decides a branch: any other could be made to look false.
	isToolName
)

var (
	null = &value{kind: isConstant, text: "null", shared: true}
	yes  = &value{kind: isToolName, text: "true", shared: true}
	no   = &value{kind: isToolName, text: "false", shared: true}
)

func textValue(text string, origins []*fact.Origin) *value {
	return &value{kind: isString, text: text, origins: origins}
}

func dataFrom(origins ...*fact.Origin) *value { return &value{origins: origins} }

// forced computes a value that was put off.
func (v *value) forced() *value {
	if v != nil && v.later != nil {
		return v.later()
	}
	if v == nil || !slices.ContainsFunc(v.choices, func(choice *value) bool { return choice.later != nil }) {
		return v
	}
	return v.each((*value).forced)
}

func (v *value) isText() bool { return v != nil && (v.kind == isString || v.kind == isToolName) }

func (v *value) mayBeText() bool { return slices.ContainsFunc(v.options(), (*value).isText) }

// known returns the text of a string or a constant that has no holes.
func (v *value) known() (string, bool) {
	if v == nil || v.kind == notText || fact.HasHole(v.text) {
		return "", false
	}
	return v.text, true
}

// is reports whether v, or one of its choices, is the constant or string given.
func (v *value) is(text string) bool {
	return slices.ContainsFunc(v.options(), func(o *value) bool { return o.kind != notText && o.text == text })
}

// options lists what v may be. It holds no nil.
func (v *value) options() []*value {
	switch {
	case v == nil:
		return nil
	case v.choices != nil:
		return v.choices
	}
	return []*value{v}
}

// function returns the first function of the target that v may be, or nil.
func (v *value) function() *closure {
	for _, option := range v.options() {
		if option.closure != nil && option.closure.node != nil {
			return option.closure
		}
	}
	return nil
}

// taint returns the origins of v and of all that it holds.
func (v *value) taint() []*fact.Origin {
	switch {
	case v == nil:
		return nil
	case v.object != nil && !v.object.isClass:
		return fact.Union(v.origins, v.object.origins)
	case v.choices != nil:
		return taintOf(v.choices)
	}
	return v.origins
}

func taintOf(values []*value) []*fact.Origin {
	var origins []*fact.Origin
	for _, v := range values {
		origins = fact.Union(origins, v.taint())
	}
	return origins
}

// without returns the origins that are of none of the kinds.
func without(origins []*fact.Origin, kinds ...fact.OriginKind) []*fact.Origin {
	return slices.DeleteFunc(slices.Clone(origins), func(o *fact.Origin) bool { return slices.Contains(kinds, o.Kind) })
}

// with returns a copy of v that has further origins.
func (v *value) with(origins []*fact.Origin) *value {
	switch {
	case len(origins) == 0:
		return v
	case v == nil:
		return dataFrom(origins...)
	case v.choices != nil:
		return v.each(func(choice *value) *value { return choice.with(origins) })
	}
	if origins = fact.Union(v.origins, origins); len(origins) == len(v.origins) && v.object != nil {
		return v // a copy would share its members, and only crowd the lists of choices
	}
	tainted := *v
	tainted.origins, tainted.shared, tainted.hole = origins, false, 0
	return &tainted
}

// asGuess returns v with the data that it is made of marked as a guess.
func (v *value) asGuess() *value {
	return v.each(func(v *value) *value {
		if v == nil || len(v.origins) == 0 {
			return v
		}
		guess := *v
		guess.origins, guess.hole = fact.AsGuesses(v.origins), 0
		return &guess
	})
}

// each applies f to everything that v may be.
func (v *value) each(f func(*value) *value) *value {
	if v == nil || v.choices == nil {
		return f(v)
	}
	var result *value
	for _, choice := range v.choices {
		result = either(result, f(choice))
	}
	return result
}

// isOpaque reports whether nothing is known of v but its origins.
func (v *value) isOpaque() bool {
	return v.kind == notText && v.object == nil && v.closure == nil && v.api == nil && v.handle == nil && v.later == nil && v.choices == nil
}

// either returns a value that may be a or b.
func either(a, b *value) *value {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	case a.kind == isConstant && b.kind == isConstant && (a.text == "true" || b.text == "true"): // an option that may be on
	case a.kind == isConstant && b.text != "true":
		return b
	case b.kind == isConstant && b.text != "true":
		return a
	case a.isResults() && b.isResults():
		return eitherResults(a, b)
	}
	before := slices.Clip(a.options())
	choices := before
	for i, candidate := range b.options() {
		// One list is often the other, or was made from it.
		if i >= len(choices) || choices[i] != candidate {
			choices = addChoice(choices, candidate)
		}
	}
	switch {
	case len(choices) == 1:
		return choices[0]
	case &choices[0] == &before[0]:
		return a
	}
	return &value{choices: choices}
}

// addChoice keeps the list short. Beyond its room a choice leaves only its
// remains, unless it is a function or matters in itself.
func addChoice(choices []*value, candidate *value) []*value {
	const room, roomForHolders, roomForNotable = 8, 16, 96
	opaque := -1
	for i, c := range choices {
		if c == candidate || c.kind != notText && c.kind == candidate.kind && c.text == candidate.text && len(candidate.origins) == 0 {
			return choices
		}
		if c.isOpaque() || c.isRemains && opaque < 0 {
			opaque = i
		}
	}
	fits := len(choices) < room || len(choices) < roomForNotable && (candidate.closure != nil || candidate.api.isRunner() || candidate.isText() && isNotable(candidate)) ||
		len(choices) < roomForHolders && candidate.isList() && candidate.mayHoldNotable()
	if fits && (opaque < 0 || !candidate.isOpaque()) {
		return append(choices, candidate)
	}
	if i := grownFrom(choices, candidate); i >= 0 {
		choices = slices.Clone(choices)
		choices[i] = candidate.with(choices[i].origins)
		return choices
	}
	if merged := withRecord(choices, candidate); merged != nil {
		return merged
	}
	if opaque < 0 {
		return append(choices, &value{origins: withRemains(nil, candidate), isRemains: true})
	}
	if origins := withRemains(choices[opaque].origins, candidate); len(origins) > len(choices[opaque].origins) {
		choices = slices.Clone(choices)
		choices[opaque] = choices[opaque].with(origins)
	}
	return choices
}

// grownFrom finds the longest choice that a string was made from by adding to
// its end, or -1. So a known string that a loop builds is kept to its last piece.
func grownFrom(choices []*value, s *value) int {
	found := -1
	if s.kind != isString || fact.HasHole(s.text) {
		return found
	}
	for i, c := range choices {
		if c.kind == isString && len(c.text) < len(s.text) && strings.HasPrefix(s.text, c.text) && (found < 0 || len(c.text) > len(choices[found].text)) {
			found = i
		}
	}
	return found
}

// A closure is a function and the scope that it was made in.
type closure struct {
	node  *program.Node
	scope *scope
	// self is the receiver of a bound method, and bound its leading arguments.
	self  *value
	bound []*value
	// owner is the class of a method, and key the name that it is stored under.
	owner *object
	key   string
	// native is set instead of node for a function that the analysis supplies.
	native func(*call) *value
}

func native(f func(*call) *value) *value { return &value{closure: &closure{native: f}} }

// A handle is an open file, a connection, a request being built, or a process.
type handle struct {
	kind handleKind
	// target is the path, the address or the command line.
	target *value
	// signIn is what a client was made to add to each request, and headers what it was given since.
	signIn  []*fact.Origin
	headers *value
	// settings are what a client's defaults and interceptors say of every request.
	settings *value
	// posts is set for a draft that has a body.
	posts bool
	// aside is that of whatever is written to a request or a socket.
	aside fact.Aside
}

type handleKind uint8

const (
	fileHandle    handleKind = iota
	archiveHandle            // what is added to it is the name of a file
	socketHandle
	requestHandle
	draftHandle
	processHandle
)

// lazily returns a value that is computed when needed, and again until it is known.
func (in *interpreter) lazily(compute func() *value) *value {
	var known *value
	return live(func() *value {
		if known == nil {
			known = compute().forced()
		}
		return known
	})
}

// live returns a value that is computed each time it is needed. One that needs itself is unknown.
func live(compute func() *value) *value {
	busy := false
	return &value{later: func() *value {
		if busy {
			return nil
		}
		busy = true
		v := compute().forced()
		busy = false
		return v
	}}
}
