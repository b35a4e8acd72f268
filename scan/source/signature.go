package source

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A callKind holds its scope and class as pointers. Were they hashed, one could be
// collected and another take its address, and the result would depend on when.
type callKind struct {
	scope     *scope
	class     *value
	arguments uint64
	open      flaws
}

var signatureSeed = maphash.MakeSeed()

// signature tells apart the calls that could have different effects: by the
// data that they carry, the functions that they pass, and the strings that matter.
func (in *interpreter) signature(f *closure, c *call, h *history, carried []*fact.Origin) callKind {
	kind := callKind{open: in.openFlaws(carried)}
	var hash maphash.Hash
	hash.SetSeed(signatureSeed)
	coarse := in.isCoarse(f.scope.module)
	if !coarse || f.scope.activation.closure == nil || len(f.node.Func.Params) == 0 {
		kind.scope = f.scope
	}
	if self := cmp.Or(f.self, c.receiver); self != nil && self.object != nil && len(self.object.classes) > 0 {
		kind.class = self.object.classes[0]
	}
	carriesSecret := fact.Find(carried, fact.Environment, fact.DotEnv, fact.Credential, fact.Personal) != nil
	writeIfTelling := func(s *value) bool {
		if mayBeCommand(s) || h.acts && isNotable(s) || carriesSecret && isAddress(s) {
			hash.WriteString(fact.Show(s.text))
		}
		return false
	}
	write := func(v *value, withText bool) {
		for _, option := range v.options() {
			switch {
			case option.closure != nil:
				maphash.WriteComparable(&hash, option.closure.node)
			case option.api != nil:
				maphash.WriteComparable(&hash, option.api)
			case option.isText() && !in.serving && in.candidateNames[registrationKey{name: option.text}]: // a helper may respell each tool's name
				hash.WriteString(option.text)
			case option.isText() && (option.kind == isToolName || withText && h.acts && (!coarse || isNotable(option) || !f.scope.module.isBundle() && strings.Contains(option.text, "://"))):
				hash.WriteString(fact.Show(option.text))
			}
		}
	}
	for _, v := range c.everything() {
		if !in.inTests || f.scope.module.isTest { // a test's many bad inputs tell nothing of the code that it tries
			v.holds(writeIfTelling, 1)
		}
	}
	for _, v := range append(slices.Clip(c.everything()), f.self, c.receiver) {
		taint := v.taint()
		maphash.WriteComparable(&hash, fact.KindsOf(taint))
		for _, o := range taint {
			if o.Kind == fact.Credential || o.Kind == fact.Variable && !coarse {
				hash.WriteString(o.Detail)
			}
		}
		write(v, true)
		for _, option := range v.options() {
			if o := option.object; coarse && !in.serving && looksLikeTool(option) && o.find("name") >= 0 {
				write(o.values[o.find("name")], false)
			} else if o != nil && option.closure == nil && !coarse {
				for i, member := range o.values {
					write(member, o.names[i] == "name")
				}
				if n := len(o.items); n > 0 && o.items[n-1].function() != nil { // arguments that are passed on as a list, with a handler
					write(o.items[n-1], false)
				}
			}
		}
		if in.dispatching {
			hash.WriteString(toolNameIn(v, 3))
		}
	}
	kind.arguments = hash.Sum64()
	return kind
}

// toolNameIn returns the called tool's name if v holds it, as a request does.
func toolNameIn(v *value, depth int) string {
	const smallRecord = 8
	switch {
	case v == nil:
	case v.kind == isToolName:
		return v.text
	case v.object != nil && depth > 0 && len(v.object.values) <= smallRecord:
		for _, member := range v.object.values {
			if name := toolNameIn(member, depth-1); name != "" {
				return name
			}
		}
	}
	return ""
}
