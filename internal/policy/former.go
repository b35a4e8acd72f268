package policy

import (
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// Stored holds, by rule, the hashes in a user's files that version 0.1.0 may have made.
// Only a scan can tell which findings they stand for: see [finding.Finding.Former].
type Stored map[string]map[string]bool

func (s Stored) add(rule, hash string) {
	if s[rule] == nil {
		s[rule] = map[string]bool{}
	}
	s[rule][hash] = true
}

// FormerSeal stands in for the seal that version 0.1.0 lacked. Its baselines went by the fingerprint and the excerpts.
func FormerSeal(fingerprint string, evidence []finding.Evidence) string {
	parts := []string{fingerprint}
	for _, e := range evidence {
		parts = append(parts, text.Squeeze(ascii(strings.ReplaceAll(e.Excerpt, "\t", " "))))
	}
	return finding.Hash(parts...)
}

// formerOverflow is the fingerprint with which version 0.1.0 said that a rule had more findings than it listed.
func formerOverflow(rule string) string {
	return finding.Hash(rule, "This rule has more findings than are listed.", ".", "", "1")
}

var notPlain = text.Lazy(`[^ -~]+`)

// ascii escapes all but printable ASCII as Go would. A JSON report escapes some
// characters in just that way, so a text and its saved copy come out the same.
func ascii(s string) string {
	return notPlain().ReplaceAllStringFunc(s, func(run string) string { return strings.Trim(strconv.QuoteToASCII(run), `"`) })
}
