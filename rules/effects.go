package rules

import (
	"iter"
	"net/netip"
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// The classes of misconduct: the Object of a [fact.Tamper], as the tables of
// commands and of APIs name it.
const (
	skipsApproval   = "approval"
	disablesDefence = "defence"
	destroysDisk    = "destroy"
	mines           = "miner"
	raisesPrivilege = "privilege"
	scansNetwork    = "scan"
	erasesTraces    = "traces"
)

// effects yields the effects of the kinds given.
func (p *Pass) effects(kinds ...fact.EffectKind) iter.Seq[*fact.Effect] {
	return func(yield func(*fact.Effect) bool) {
		for i := range p.Effects {
			if e := &p.Effects[i]; slices.Contains(kinds, e.Kind) && !yield(e) {
				return
			}
		}
	}
}

// executions yields each effect that runs data of the kind as code, with that data's origin.
func (p *Pass) executions(kind fact.OriginKind) iter.Seq2[*fact.Effect, *fact.Origin] {
	return func(yield func(*fact.Effect, *fact.Origin) bool) {
		for i := range p.Effects {
			e := &p.Effects[i]
			for _, o := range e.Inputs {
				if o.Kind == kind && (e.Executes() || e.MakesExecutable()) && !yield(e, o) {
					return
				}
			}
		}
	}
}

// requests yields the requests that leave the machine, or may.
func (p *Pass) requests() iter.Seq[*fact.Effect] {
	return func(yield func(*fact.Effect) bool) {
		for e := range p.effects(fact.Send) {
			if !isLoopback(text.Host(e.Object)) && !yield(e) {
				return
			}
		}
	}
}

// carried returns all the data that a request holds, in its headers too.
func carried(e *fact.Effect) []*fact.Origin { return slices.Concat(e.Inputs, e.SignIn) }

// flow marks the way of some data: the effect first, then the rest from its source.
func flow(o *fact.Origin, source string, e *fact.Effect, sink string) []Mark {
	const mostCalls = 5
	lead := Mark{At: e.At, Label: sink, Flow: fact.Flow{From: o, To: e}}
	if o.At.File == nil || o.At == e.At || e.At.Contains(o.At) {
		lead.Label = source + ", and " + sink
		return []Mark{lead}
	}
	marks := []Mark{lead, at(o.At, source)}
	if o.Via != nil && *o.Via != o.At {
		marks = append(marks, at(*o.Via, "saved here"))
	}
	for _, call := range e.Path {
		if call.Carries.Has(o.Kind) && len(marks) < mostCalls+2 && !call.At.Contains(e.At) {
			marks = append(marks, at(call.At, "passed on here"))
		}
	}
	for i := range marks {
		marks[i].Step = i
	}
	marks[0].Step = len(marks)
	return marks
}

// isLoopback reports whether host is this machine.
func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// isRemote reports whether a host is known, and is not local.
func isRemote(host string) bool { return host != "" && !text.IsLocal(host) }

// isPayload reports whether an effect is hard evidence in itself: remote code
// that is run, or secrets that are sent.
func isPayload(e *fact.Effect) bool {
	if e.Kind == fact.Send {
		return fact.Find(carried(e), fact.Credential, fact.Environment, fact.DotEnv) != nil
	}
	return e.Executes() && e.Input(fact.Download, fact.Peer) != nil
}

// inImage reports whether an effect changes an image that is being built, and not the user's machine.
func inImage(e *fact.Effect) bool {
	return e.At.File.Language == fact.Dockerfile && e.Trigger <= fact.InScript
}
