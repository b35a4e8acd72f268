package rules

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

// A Message keeps a claim's wording apart from the data in it, so that a finding
// stays the same finding when it is reworded.
type Message struct {
	text, format string
	// args are data, but for those that are Messages in turn.
	args []any
}

func says(format string, args ...any) Message {
	m := Message{format: format, args: args}
	m.text = fact.Show(fmt.Sprintf(m.format, m.args...))
	return m
}

// Phrase makes a message that is all wording.
func Phrase(words string) Message { return says(strings.ReplaceAll(words, "%", "%%")) }

// and adds a sentence.
func (m Message) and(format string, args ...any) Message {
	return says("%s %s", m, says(format, args...))
}

// naming adds the path or the host that the words stand for, if it is known. That is
// for the reader alone: the marked text already tells one finding from another.
func (m Message) naming(name string) Message {
	name = fact.Show(brief(name))
	if isKnown := strings.Trim(name, "…./~*") != ""; isKnown && !strings.Contains(m.text, name) {
		m.text += " (" + name + ")"
	}
	return m
}

// onlyFor makes it another finding for each value, which the reader is not shown. The value is
// spelled with spaces, since a digest would be masked as a secret before it is hashed.
func (m Message) onlyFor(value string) Message {
	return says("%s%.0s", m, strings.Join(strings.Split(value, ""), " "))
}

// inUnits shows a limit as "64 MiB". What 0.1.0 stored has the count of bytes, so the format keeps it.
func (m Message) inUnits() Message {
	m.text = text.InUnits(m.text)
	return m
}

// String words the message. Holes are shown as ellipses.
func (m Message) String() string { return m.text }

// Values lists the data in the message: hosts, names and paths.
func (m Message) Values() (values []string) {
	for _, arg := range m.args {
		if inner, ok := arg.(Message); ok {
			values = append(values, inner.Values()...)
		} else {
			values = append(values, fact.Show(fmt.Sprint(arg)))
		}
	}
	return values
}

//go:embed reworded.txt
var rewordedText string

var reworded = sync.OnceValue(func() map[string]string {
	was := map[string]string{}
	for _, line := range table.Parse(rewordedText)["reworded"] {
		now, then, _ := strings.Cut(line, " <- ")
		was[now] = then
	}
	return was
})

// Released words the message as version 0.1.0 did, whose fingerprints cover the words.
func (m Message) Released() string {
	args := make([]any, len(m.args))
	for i, arg := range m.args {
		if inner, ok := arg.(Message); ok {
			arg = inner.Released()
		}
		args[i] = arg
	}
	if then, changed := reworded()[m.format]; changed {
		m.format = then
	}
	return says(m.format, args...).String()
}
