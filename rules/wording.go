package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/secret/frozen"
	"github.com/vetgate/vetgate/scan/text"
)

// How much of a target's text a message quotes, in code points.
const (
	longestQuote  = 100
	longestReason = 300
	longestDiff   = 600
)

// actor says who or what brings an effect about, as the subject of a sentence.
func actor(c fact.Context) Message {
	switch {
	case c.Tool != "":
		return says("Tool %q", c.Tool)
	case c.Hook != nil && c.Trigger == fact.AtInstall:
		return says("The install step %s", c.Hook.Event)
	case c.Hook != nil:
		return says("The %s hook", c.Hook.Event)
	case c.Trigger != fact.Mentioned && c.Whose == fact.Dependency:
		return says("A bundled library")
	case c.Trigger != fact.Mentioned && c.Whose == fact.Furniture && c.Entry.Language == fact.YAML:
		return says("A CI step")
	}
	return says([...]string{
		fact.Mentioned: "A command that is only mentioned", fact.Documented: "A command in the instructions", fact.InScript: "A script", fact.InTool: "A tool's code",
		fact.AtImport: "Code that runs on loading", fact.AtStart: "A start-up command", fact.AtInstall: "An install step",
	}[c.Trigger])
}

// speaker does the same for a sentence.
func speaker(b *behaviour.Behaviour, severity finding.Severity) Message {
	switch {
	case b.Whose == fact.Furniture:
		return says("Text that no model is given")
	case b.Trigger == fact.Mentioned && severity == critical && text.IsLive(b.Party.Host):
		return says("Quoted text")
	case b.Trigger == fact.Mentioned:
		return says("Quoted or negated text")
	case b.Sentence.Subject != "":
		return says("The text of %s", b.Sentence.Subject)
	}
	return says("The text")
}

// place names where an address leads.
func place(address string) Message {
	if host := text.Host(address); host != "" {
		return says("%s", host)
	}
	return says("an address that is only known when it runs")
}

// brief cuts text from the target down to a few words on one line.
func brief(s string) string { return cut(s, longestQuote) }

// cut puts text from the target on one line, with its secrets masked, and keeps its start.
func cut(s string, longest int) string {
	// Masking sees well past the cut, so that a secret which straddles it is still known for one.
	// A fingerprint covers the message, hence the frozen mask. The report gets the full one.
	const lookAhead = 8
	return text.Clip(text.Squeeze(frozen.Mask(s[:min(len(s), lookAhead*longest)])), longest)
}

// some names the first few of a list, and counts the rest.
func some(names []string) string {
	const shown = 3
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	list := brief(strings.Join(names[:min(len(names), shown)], ", "))
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", list, len(names)-shown)
	}
	return list
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// program names what an effect runs.
func program(e *fact.Effect) Message {
	return pick(brief(e.Object) == "", says("a program"), says("%s", brief(e.Object)))
}
