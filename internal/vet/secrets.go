package vet

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
)

// secretsOf collects what a target's configs show to be secrets, but never the name of what it would fetch.
func secretsOf(target *fact.Target) secret.Known {
	var names []string
	for _, r := range target.Requirements {
		names = append(names, r.Name)
	}
	return secret.InServers(target.Servers).Except(names...)
}

// A masker gives parts of a target's files with their secrets masked. It works
// in blocks, so that many findings in one place cost no more than one.
type masker struct {
	known     secret.Known
	isCommand bool
	blocks    map[fact.Span]string
}

func newMasker(target *fact.Target) masker {
	return masker{secretsOf(target), target.Gating != nil && target.Gating.Role == fact.AsCommand, map[fact.Span]string{}}
}

// mask masks a text that comes from a file. What was typed at the gate is a command, whatever it names.
func (m masker) mask(from *fact.File, s string) string {
	if m.isCommand || from.Source != "" && from.Path == "." {
		return m.known.MaskCommand(s)
	}
	return m.known.Mask(s)
}

func (m masker) part(f *fact.File, start, end int) string {
	const size = 512
	var masked strings.Builder
	first := start / size * size
	for at := first; at < end; at += size {
		block := f.Span(at, min(at+size, len(f.Text)))
		if m.blocks[block] == "" {
			from, to := secret.Surroundings(f.Text, block.Start, block.End)
			m.blocks[block] = m.mask(f, f.Text[from:to])[block.Start-from : block.End-from]
		}
		masked.WriteString(m.blocks[block])
	}
	if start == end {
		return ""
	}
	return masked.String()[start-first : end-first]
}
