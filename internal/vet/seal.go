package vet

import (
	"fmt"
	"slices"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A sealer hashes what a finding rests on, beyond what it quotes. A URL can be
// changed past the end of an excerpt, or on the line that sets a variable.
// Secrets are masked first, or a seal would confirm a guess at one.
type sealer struct {
	effects map[fact.Span][]*fact.Effect
	// addresses are the variables that each file sets to one, such as a proxy, which any of its requests may obey.
	addresses map[*fact.File][]*fact.Effect
	places    map[fact.Span]string
	secrets   masker
}

func newSealer(target *fact.Target, claims []rules.Claim, secrets masker) sealer {
	s := sealer{map[fact.Span][]*fact.Effect{}, map[*fact.File][]*fact.Effect{}, map[fact.Span]string{}, secrets}
	for _, c := range claims {
		for _, mark := range c.Marks {
			s.effects[mark.At] = nil
		}
	}
	for i := range target.Effects {
		e := &target.Effects[i]
		if e.Kind == fact.SetVariable && text.Host(e.Content) != "" {
			s.addresses[e.At.File] = append(s.addresses[e.At.File], e)
		}
		if others, isMarked := s.effects[e.At]; isMarked {
			s.effects[e.At] = append(others, e)
		}
	}
	return s
}

func (s sealer) seal(f finding.Finding, marks []rules.Mark) string {
	parts := []string{f.Fingerprint, fmt.Sprint(f.Severity, f.Outside)}
	if f.Basis != finding.Quoted {
		parts = append(parts, string(marks[0].At.File.Sum[:]))
	}
	for i, mark := range marks {
		if mark.At.File.Source != "" { // a registry's reply changes from day to day
			parts = append(parts, text.Squeeze(f.Evidence[i].Excerpt))
			continue
		}
		if s.places[mark.At] == "" {
			s.places[mark.At] = finding.Hash(append(s.doneAt(mark.At), s.linesOf(mark.At))...)
		}
		parts = append(parts, s.places[mark.At])
	}
	return finding.Hash(parts...)
}

// doneAt describes what the code at a place acts on, what it writes or sends, and where its inputs come from.
func (s sealer) doneAt(at fact.Span) (acts []string) {
	const mostAddresses = 100
	effects := s.effects[at]
	if slices.ContainsFunc(effects, func(e *fact.Effect) bool { return e.Kind == fact.Send }) {
		if len(s.addresses[at.File]) > mostAddresses {
			return []string{string(at.File.Sum[:])}
		}
		effects = slices.Concat(effects, s.addresses[at.File])
	}
	for _, e := range effects {
		acts = append(append(acts, e.Object, e.Content), e.Args...)
		for _, input := range e.Inputs {
			acts = append(acts, input.Detail)
		}
	}
	slices.Sort(acts)
	acts = slices.Compact(acts)
	for i, act := range acts {
		acts[i] = s.secrets.mask(at.File, text.Squeeze(fact.Show(act)))
	}
	return acts
}

// linesOf returns the whole lines that a place lies on. For a very long stretch, the file's hash stands in.
func (s sealer) linesOf(at fact.Span) string {
	if at.End == 0 {
		return ""
	}
	start, _ := text.LineAround(at.File.Text, at.Start, longestHashed)
	_, end := text.LineAround(at.File.Text, max(at.End-1, at.Start), longestHashed)
	if end-start >= longestHashed {
		return string(at.File.Sum[:])
	}
	return text.Squeeze(s.secrets.part(at.File, start, end))
}
