package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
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
func actor(s fact.Context) string {
	switch {
	case s.Tool != "":
		return fmt.Sprintf("Tool %q", s.Tool)
	case s.Hook != nil && s.Trigger == fact.AtInstall:
		return "The install step " + s.Hook.Event
	case s.Hook != nil:
		return "The " + s.Hook.Event + " hook"
	}
	return [...]string{
		fact.Mentioned: "A command that is only mentioned", fact.InCI: "A CI step", fact.InLibrary: "Bundled code",
		fact.Documented: "A documented step", fact.InScript: "A script", fact.InTool: "A handler",
		fact.AtImport: "Code that runs at import", fact.AtStart: "A launcher", fact.AtInstall: "An install step",
	}[s.Trigger]
}

// place names where an address leads.
func place(address string) string {
	if host := text.Host(address); host != "" {
		return host
	}
	return "an address that is chosen at run time"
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
