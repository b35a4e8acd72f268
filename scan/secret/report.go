package secret

import (
	"strings"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/finding"
)

// MaskReport returns a copy of a report with the secrets masked in every string,
// so that no rule or entry point can let one out. It works character for
// character, which keeps the marks of excerpts in place.
func (k Known) MaskReport(report *finding.Report) *finding.Report {
	return report.Rewrite(func(field, s string) string {
		switch field {
		case "Rule", "Risk", "Next", "Fix", "Fingerprint", "Seal", "Former", "Group", "Digest", "Integrity", "Commit", "Retrieved": // vetgate's own
			return s
		case "Path", "Hosts":
			return MaskTokens(s)
		}
		isCommand := report.Target.Kind == "command" && (field == "Source" || field == "Suggestion")
		var masked strings.Builder
		done := 0
		for _, m := range k.addTo((&finder{s: s, isCommand: isCommand}).run(), s) {
			masked.WriteString(s[done:m.Start] + strings.Repeat("*", utf8.RuneCountInString(m.Of(s))))
			done = m.End
		}
		if done == 0 {
			return s
		}
		return masked.String() + s[done:]
	})
}
