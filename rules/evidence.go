package rules

import (
	"cmp"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
)

// A Mark is a labelled place. Step is its position in a data flow, if it is in one.
type Mark struct {
	At    fact.Span
	Label string
	Step  int
}

func at(span fact.Span, label string) Mark { return Mark{At: span, Label: label} }

// The labels of the two ends of a trail.
var (
	sinkLabels = map[behaviour.Act]string{
		behaviour.Send: "sent here", behaviour.Run: "run here", behaviour.Interpret: "used here", behaviour.Misuse: "used here", behaviour.Read: "read here",
		behaviour.Write: "written here", behaviour.Expose: "put here", behaviour.Redirect: "set here", behaviour.AddRecipient: "fixed here",
	}
	sourceLabels = map[fact.OriginKind]string{
		fact.ToolInput: "the input arrives here", fact.Download: "downloaded here", fact.Peer: "connected here",
		fact.Decoded: "decoded here", fact.Machine: "gathered here", fact.Captured: "captured here",
	}
)

// trail marks the way of a behaviour's data: where it ends first, then the rest from its source.
func trail(b *behaviour.Behaviour) []Mark {
	const mostCalls = 5
	sink, o := cmp.Or(sinkLabels[b.Act], "here"), b.Source
	if b.Sentence != nil {
		sink = "it says so here"
	}
	if o == nil {
		return []Mark{at(b.At, sink)}
	}
	source := cmp.Or(sourceLabels[o.Kind], "read here")
	if o.At.File == nil || b.At.Contains(o.At) {
		return []Mark{at(b.At, source+", and "+sink)}
	}
	marks := []Mark{at(b.At, sink), at(o.At, source)}
	if o.Via != nil && *o.Via != o.At {
		marks = append(marks, at(*o.Via, "saved here"))
	}
	for _, call := range b.Effect.Path {
		if call.Carries.Has(o.Kind) && len(marks) < mostCalls+2 && !call.At.Contains(b.At) {
			marks = append(marks, at(call.At, "passed on here"))
		}
	}
	if built := b.Effect.Built; built != nil && !b.At.Contains(*built) {
		marks = append(marks, at(*built, "put together here"))
	}
	for i := range marks {
		marks[i].Step = i
	}
	marks[0].Step = len(marks)
	return marks
}
