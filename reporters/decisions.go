package reporters

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// What a reader is told ahead of each command, in every format.
const (
	rejectTitle = "To block these files from now on, under any name:"
	waiveTitle  = "To accept the findings, once you have read each (put your reason for WHY):"
)

// decisions are the command lines that record a reader's decision on a target. Either may be empty.
type decisions struct {
	Reject, Waive string
	// Grave is set if something is critical. Waiving must then not be the easy next step.
	Grave bool
}

// decisionsOn takes a report that is not yet escaped, and gives lines that are safe to show.
// With sameBytes, a command fails if the target has changed since the report.
func decisionsOn(r *finding.Report, opts Options, sameBytes bool) (d decisions) {
	t := r.Target
	canBeTyped := t.Source != "-" && len(t.Source) <= cardText && escape(t.Source) == t.Source
	if !opts.Decidable || isCommand(r) || t.Digest == "" || decisionIn(r) == rejected || !canBeTyped {
		return d
	}
	command := func(verb string, flags ...string) string {
		if sameBytes {
			flags = append(flags, "--digest", t.Digest)
		}
		return opts.commandLine(verb, t.Source, flags...)
	}
	worst, isSerious := deciding(r)
	if !isSerious || r.Verdict() == finding.Vetted {
		return decisions{Reject: command("reject", "--reason", "WHY")}
	}
	return decisions{
		Reject: command("reject", "--reason", worst.Rule+" finding"),
		Waive:  command("waive", opts.waiveFlags()...),
		Grave:  slices.ContainsFunc(r.AllFindings(), func(f finding.Finding) bool { return f.IsSerious() && f.Severity == finding.Critical }),
	}
}

// commandLine is a command on a source that reads as the scan did, and has its policy. It is safe to show.
func (o Options) commandLine(verb, source string, flags ...string) string {
	words := slices.Concat([]string{toolName, verb, source}, flags, o.DecisionFlags)
	if strings.HasPrefix(source, "-") {
		words = slices.Concat([]string{toolName, verb}, flags, o.DecisionFlags, []string{"--", source})
	}
	return strings.Join(mapped(mapped(words, escape), shellWord), " ")
}

// waiveFlags have waive find the findings that the scan did.
func (o Options) waiveFlags() []string {
	switch {
	case o.Each:
		return []string{"--reason", "WHY", "--each"}
	case o.Resolved:
		return []string{"--reason", "WHY", "--resolve"}
	}
	return []string{"--reason", "WHY"}
}

// A decision is what the policy has settled about a target.
type decision string

// The decisions. A target that is VETTED on its own needs none.
const (
	undecided decision = "undecided"
	accepted  decision = "waived"
	rejected  decision = "rejected"
)

func decisionIn(r *finding.Report) decision {
	switch all := r.AllFindings(); {
	case slices.ContainsFunc(all, func(f finding.Finding) bool { return f.Rule == "REJECTED" }):
		return rejected
	case r.Verdict() != finding.Vetted:
		return undecided
	case slices.ContainsFunc(all, isWaived):
		return accepted
	}
	return ""
}

// urgency puts what waits for a decision first, the worst of it ahead.
func urgency(r *finding.Report) int {
	return r.Verdict().Rank() + len(verdictsWorstFirst)*slices.Index([]decision{"", accepted, rejected, undecided}, decisionIn(r))
}

// reminders are the findings on an earlier rejection that a worse one would keep out of a one-line summary.
func reminders(r *finding.Report) []finding.Finding {
	worst, _ := deciding(r)
	return first(those(r.AllFindings(), func(f finding.Finding) bool {
		return f.Rule == "REJECTED-BEFORE" && f.Rule != worst.Rule && f.IsSerious()
	}), 1)
}

var (
	needsNoQuotes = text.Lazy(`^\w[\w@+:./-]*$|^[./-][\w@+:./-]*$`)
	// endsQuote matches what would end a single-quoted string, or keep it from ending,
	// in some shell: fish honours a backslash there, and PowerShell curly quotes.
	endsQuote = text.Lazy(`\\*['‘’‚‛]|\\+$`)
)

// shellWord quotes s so that a shell takes it for one word and runs none of it. A target chooses its own path.
func shellWord(s string) string {
	if needsNoQuotes().MatchString(s) {
		return s
	}
	return "'" + endsQuote().ReplaceAllStringFunc(s, func(m string) string {
		return `'"` + strings.ReplaceAll(m, `\`, `\\`) + `"'`
	}) + "'"
}
