package probe

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// A logbook writes what the probe itself saw into a record, for evidence to point into.
type logbook struct {
	file  *fact.File
	lines strings.Builder
}

// note adds a line, and returns the place of its words. No words make no line.
func (l *logbook) note(label, words string) fact.Snippet {
	if words == "" {
		return fact.Snippet{}
	}
	words = strings.ReplaceAll(secret.Mask(words), "\n", " ")
	start := l.lines.Len() + len(label) + len(": ")
	l.lines.WriteString(label + ": " + words + "\n")
	return fact.Snippet{Text: words, At: l.file.Span(start, start+len(words))}
}

// close makes the places that were handed out good.
func (l *logbook) close() {
	*l.file = *fact.NewRecord(l.file.Path, l.lines.String(), l.file.Source, l.file.Retrieved)
}

func (l *logbook) attempt(number int, r run) fact.Attempt {
	label := fmt.Sprint("run ", number)
	a, outcome := fact.Attempt{Ending: endingOf(r.err)}, fmt.Sprintf("answered in revision %.20s", r.Protocol)
	if r.err != nil {
		outcome = r.err.Error()
	}
	a.Outcome, a.Banner, a.ResourceError = l.note(label, outcome), l.note(label, r.Banner), l.note(label, r.ResourceError)
	if r.err == nil {
		a.ToolSet = l.note(label, fingerprints.ToolSetHash(r.Entries))
	}
	return a
}

func endingOf(err error) fact.Ending {
	switch {
	case err == nil:
		return fact.Answered
	case errors.Is(err, live.ErrUnauthorized):
		return fact.Unauthorized
	case errors.Is(err, live.ErrTimeout):
		return fact.TimedOut
	}
	return fact.Unusable
}

// disparities places each diff, at its first change, so that an excerpt shows that.
func (l *logbook) disparities(all []fact.Disparity) []fact.Disparity {
	for i := range all {
		d := &all[i]
		d.Diff = l.note(d.Subject, d.Diff.Text)
		if change := firstChange().FindStringIndex(d.Diff.Text); change != nil {
			d.Diff.At.Start += change[0]
		}
	}
	return all
}

var firstChange = text.Lazy(`\[-|\{\+`)
