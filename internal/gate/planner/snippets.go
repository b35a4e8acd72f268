package planner

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

func trimmed(s fact.Snippet) fact.Snippet {
	end := len(strings.TrimRight(s.Text, " \t\r\n"))
	return s.Slice(end-len(strings.TrimLeft(s.Text[:end], " \t\r\n")), end)
}

// linesOf returns the lines that are not blank, trimmed.
func linesOf(s fact.Snippet) []fact.Snippet {
	var lines []fact.Snippet
	start := 0
	for line := range strings.Lines(s.Text) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, trimmed(s.Slice(start, start+len(line))))
		}
		start += len(line)
	}
	return lines
}

func fieldsOf(s fact.Snippet) []fact.Snippet {
	var fields []fact.Snippet
	next := 0
	for field := range strings.FieldsSeq(s.Text) {
		next += strings.Index(s.Text[next:], field) + len(field)
		fields = append(fields, s.Slice(next-len(field), next))
	}
	return fields
}
