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
	t, all := r.Target, r.AllFindings()
	isRejected := slices.ContainsFunc(all, func(f finding.Finding) bool { return f.Rule == "REJECTED" })
	canBeTyped := t.Source != "-" && len(t.Source) <= cardText && escape(t.Source) == t.Source
	if !opts.Decidable || isCommand(r) || t.Digest == "" || isRejected || !canBeTyped {
		return d
	}
	command := func(verb string, flags ...string) string {
		if sameBytes {
			flags = append(flags, "--digest", escape(t.Digest))
		}
		flags = append(flags, mapped(opts.DecisionFlags, escape)...)
		words := slices.Concat([]string{toolName, verb, t.Source}, flags)
		if strings.HasPrefix(t.Source, "-") {
			words = slices.Concat([]string{toolName, verb}, flags, []string{"--", t.Source})
		}
		return strings.Join(mapped(words, shellWord), " ")
	}
	worst, isSerious := deciding(r)
	if !isSerious || r.Verdict() == finding.Vetted {
		return decisions{Reject: command("reject", "--reason", "WHY")}
	}
	flags := []string{"--reason", "WHY"}
	if opts.Each {
		flags = append(flags, "--each")
	}
	return decisions{
		Reject: command("reject", "--reason", escape(worst.Rule)+" finding"),
		Waive:  command("waive", flags...),
		Grave:  slices.ContainsFunc(all, func(f finding.Finding) bool { return f.IsSerious() && f.Severity == finding.Critical }),
	}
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
