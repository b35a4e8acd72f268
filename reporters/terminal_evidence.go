package reporters

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
)

func (p *page) evidence(source string, f finding.Finding) {
	ordered := orderEvidence(f, p.limit(len(f.Evidence), shownEvidence), len(f.Evidence))

	digits := 3
	for _, e := range ordered {
		digits = max(digits, len(strconv.Itoa(e.Line)))
	}
	for _, e := range ordered {
		prefix := indent
		if e.Step > 0 {
			prefix += p.strong(strconv.Itoa(e.Step)+".") + " "
		}
		if e.Excerpt == "" {
			p.place(prefix, position(source, e), e.Label)
		} else {
			p.line(prefix, p.link(position(source, e)))
			p.excerpt(e, digits, p.grades[f.Severity])
		}
		if e.Source != "" {
			p.facts(indent+spaces(digits+2), dressed(provenance(source, e), p.faint)...)
		}
	}
	p.more(indent, len(f.Evidence)-len(ordered))
}

// place writes a path, which is never broken, and a remark beside or below it.
func (p *page) place(prefix, path, remark string) {
	line := prefix + p.link(path) + "  "
	if lipgloss.Width(remark) < p.room(line) {
		p.line(line, remark)
		return
	}
	p.line(line)
	p.prose(indent+indent, remark, p.plain)
}

// excerpt writes a line of source with its mark underlined and labelled.
func (p *page) excerpt(e finding.Evidence, digits int, accent style) {
	gutter := indent + p.faint(spaces(digits), "│") + " "
	room := p.room(gutter)
	before, marked, after := window(e, room)
	if isCut := strings.HasSuffix(marked, ellipsis); isCut && e.Source != "" {
		// A registry's answer or an error is in no file that the reader could open for the rest.
		for _, line := range wrap(e.Excerpt, room) {
			p.line(gutter, line)
		}
		p.prose(gutter, e.Label, accent)
		return
	}
	p.line(indent, p.faint(fmt.Sprintf("%*d │", digits, e.Line)), " ", before, marked, after)

	if marked != "" {
		underline := gutter + spaces(lipgloss.Width(before)) + accent(strings.Repeat("^", max(lipgloss.Width(marked), 1))) + " "
		if lipgloss.Width(underline+e.Label) <= p.width {
			p.line(underline, accent(e.Label))
			return
		}
		p.line(underline)
	}
	// The label starts under the mark, or as near to it as lets it fit.
	offset := spaces(min(lipgloss.Width(before), room-lipgloss.Width(e.Label)))
	for _, line := range wrap(e.Label, room) {
		p.line(gutter, offset, accent(line))
	}
}
