package advisor

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// masked is text that may leave the machine. Only a redactor makes it, and what
// is sent holds a target's text in no other type.
type masked string

// A redactor masks more than a report does, since what is sent goes to a third party.
type redactor struct {
	// keys are the advisor's own, which need have no known shape.
	keys secret.Known
}

// mask works byte for byte, so that an offset in the result is one in s.
func (r redactor) mask(s string) masked {
	out := []byte(r.keys.Mask(s))
	for _, run := range secret.Encoded(s) {
		copy(out[run.Start:], strings.Repeat("*", run.End-run.Start))
	}
	for i, c := range string(out) {
		if fact.IsHole(c) {
			copy(out[i:], "[..]") // as long as a hole
		}
	}
	return masked(out)
}

// maskPart masks s[start:end], and looks beyond it for a secret that either end cuts.
func (r redactor) maskPart(s string, start, end int) masked {
	from, to := secret.Surroundings(s, start, end)
	return r.mask(s[from:to])[start-from : end-from]
}

// tidy makes a short line, with no secret in it, of what a server or a model said.
func (r redactor) tidy(s string) string {
	const longest = 400
	return text.Clip(text.Squeeze(r.keys.Mask(s)), longest)
}
