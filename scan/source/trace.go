package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A root is a frame that nothing in the target calls: a module's top level, a
// tool's handler, or a function that was swept up.
type root struct {
	frame   *frame
	trigger fact.Trigger
	whose   fact.Whose
	tool    string
	// input is where the tool, and so its input, is defined.
	input fact.Span
}

// runRoot evaluates code of its own accord. What it does belongs to no caller.
func (in *interpreter) runRoot(r root, m *module, evaluate func()) {
	caller := in.frame
	in.frame = &frame{module: m}
	evaluate()
	r.frame, in.frame = in.frame, caller
	in.roots = append(in.roots, r)
}

// callRoot is runRoot for a call that the analysis makes, which is no step of a flow.
func (in *interpreter) callRoot(r root, f *closure, call func()) {
	in.runRoot(r, f.scope.module, func() {
		in.stdin = nil
		call()
		for i := range in.frame.calls {
			in.frame.calls[i].Carries = 0
		}
	})
}

// trace walks from each root through the frames that it reaches, and gives what
// they did its scene. A frame is reported once for each listed tool, and once for all
// the roots of any other trigger.
func (in *interpreter) trace() {
	shared := map[root]map[*frame]bool{}
	for _, r := range slices.DeleteFunc(in.roots, func(r root) bool { return r.frame.isEmpty() }) {
		t := tracer{facts: &in.facts, root: r, seen: map[*frame]bool{}, reported: map[effectKey]bool{}, sent: map[sending]map[cargo]bool{}}
		if r.input.File != nil {
			t.input = &fact.Origin{Kind: fact.ToolInput, At: r.input}
		}
		if kind := (root{trigger: r.trigger, whose: r.whose}); r.trigger != fact.InTool {
			if shared[kind] == nil {
				shared[kind] = t.seen
			}
			t.seen = shared[kind]
		}
		t.visit(r.frame)
	}
}

type tracer struct {
	facts    *fact.Facts
	root     root
	input    *fact.Origin
	seen     map[*frame]bool
	reported map[effectKey]bool
	sent     map[sending]map[cargo]bool
	path     []fact.Call
}

type effectKey struct {
	kind   fact.EffectKind
	at     fact.Span
	object string
	inputs fact.OriginKinds
	count  int
	// guessed keeps a guess from standing in for the same effect where it is sure.
	guessed bool
}

func (t *tracer) visit(f *frame) {
	if t.seen[f] {
		return
	}
	t.seen[f] = true
	if f.facts != nil {
		t.report(f.facts)
	}
	for _, e := range f.calls {
		t.path = append(t.path, e.Call)
		t.visit(e.callee)
		t.path = t.path[:len(t.path)-1]
	}
}

func (t *tracer) report(facts *fact.Facts) {
	t.facts.Gaps = append(t.facts.Gaps, facts.Gaps...)
	for _, e := range facts.Effects {
		// Outside a tool, input that was left in a shared variable is nobody's.
		e.Inputs, e.SignIn = withOneInput(e.Inputs, t.input), withOneInput(e.SignIn, t.input)
		key := effectKey{e.Kind, e.At, e.Object, fact.KindsOf(e.Inputs), len(e.Inputs) + len(e.SignIn), t.isGuess(&e)}
		if e.IsIncomplete() && t.root.whose == fact.Own {
			t.facts.Unread(e.At, lostReason(&e))
		}
		if t.reported[key] || e.Kind == fact.Send && !t.isNews(&e, key.guessed) {
			continue
		}
		t.reported[key] = true
		e.Context = t.scene(e.Context)
		if len(e.Inputs) > 0 {
			e.Path = slices.Clone(t.path)
		}
		if all := t.facts.Effects; len(all) == cap(all) {
			t.facts.Effects = slices.Grow(all, len(all)) // append grows a long list by small steps
		}
		t.facts.Effects = append(t.facts.Effects, e)
	}
	for _, code := range facts.Code {
		code.Context = t.scene(code.Context)
		t.facts.Code = append(t.facts.Code, code)
	}
	for _, r := range facts.Requirements {
		r.Context = t.scene(r.Context)
		t.facts.Requirements = append(t.facts.Requirements, r)
	}
	for _, r := range facts.References {
		r.Context = t.scene(r.Context)
		t.facts.References = append(t.facts.References, r)
	}
}

// isGuess reports whether what could make a threat of an effect is a guess.
func (t *tracer) isGuess(e *fact.Effect) bool {
	o := fact.Find(e.Inputs, fact.Environment, fact.DotEnv, fact.Credential, fact.Personal, fact.Peer)
	if e.Kind != fact.Send {
		o = fact.Find(e.Inputs, fact.Download, fact.Peer, fact.Decoded)
	}
	traced := *e
	traced.Path = t.path
	return o != nil && fact.Flow{From: o, To: &traced}.IsGuess()
}

// A sending is one kind of request.
type sending struct {
	request        effectKey
	gated, steered bool
	aside          fact.Aside
}

// A cargo is one piece of data that a request carries.
type cargo struct {
	kind   fact.OriginKind
	detail string
}

// isNews reports whether a request tells anything that earlier ones have not. A
// client's one call of its HTTP library is reached with every mix of its settings.
func (t *tracer) isNews(e *fact.Effect, guessed bool) bool {
	s := sending{effectKey{at: e.At, object: destination(e.Object), inputs: fact.KindsOf(e.Inputs), guessed: guessed}, e.Gate != nil, e.Steered, e.Aside}
	carried, isKnown := t.sent[s]
	if !isKnown {
		carried = map[cargo]bool{}
		t.sent[s] = carried
	}
	before := len(carried)
	for _, origins := range [][]*fact.Origin{e.Inputs, e.SignIn} {
		for _, o := range origins {
			if o.Kind == fact.Download {
				carried[cargo{o.Kind, destination(o.Detail)}] = true
			} else {
				carried[cargo{o.Kind, o.Detail}] = true
			}
		}
	}
	return !isKnown || len(carried) > before
}

// destination cuts an address at its first unknown part. No rule can tell what follows apart, unless it is a socket's name.
func destination(address string) string {
	if open := strings.IndexFunc(address, fact.IsHole); open >= 0 && !strings.Contains(address, ".sock") && (open == 0 && text.Host(address) == "" || strings.Count(address[:open], "/") > 2) {
		return address[:open]
	}
	return fact.Show(address)
}

// scene completes what was known of an effect's context when it was recorded.
// Code found inside something else acts in the scene that it was found in.
func (t *tracer) scene(s fact.Context) fact.Context {
	m := t.root.frame.module
	s.Trigger, s.Whose, s.Tool, s.Entry = t.root.trigger, t.root.whose, t.root.tool, m.At.File
	if m.Embedded {
		s.Trigger, s.Whose, s.Tool, s.Entry, s.Hook = m.Context.Trigger, m.Context.Whose, m.Context.Tool, m.Context.Entry, m.Context.Hook
		s.Decoded, s.Gate = cmp.Or(m.Context.Decoded, s.Decoded), cmp.Or(m.Context.Gate, s.Gate)
		s.Guessed = s.Guessed || m.Context.Guessed
	}
	return s
}
