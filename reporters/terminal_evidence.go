package reporters

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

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
			p.excerpt(e, rowsFor(f, e), digits, p.grades[f.Severity])
		}
		if e.Source != "" {
			p.asides(indent+spaces(digits+2), provenance(source, e))
		}
	}
	p.more(indent, len(f.Evidence)-len(ordered))
	if link := permalink(p.permalink, leadOf(f)); link != "" {
		p.line(indent, p.faint(link))
	}
}

// rowsFor gives more than one row to a passage, which the reader is asked to judge, and to
// a registry's answer or an error, which is in no file that they could open for the rest.
func rowsFor(f finding.Finding, e finding.Evidence) int {
	if f.Category == finding.CategoryInstruction || e.Source != "" {
		return 4
	}
	return 1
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

// excerpt writes a line of source over at most so many rows, with its mark underlined and labelled.
func (p *page) excerpt(e finding.Evidence, rows, digits int, accent style) {
	gutter := indent + p.faint(spaces(digits), "│") + " "
	room := p.room(gutter)
	before, marked, after := window(e, rows*room)
	all, from, to := before+marked+after, len(before), len(before)+len(marked)

	prefix := indent + p.faint(fmt.Sprintf("%*d │", digits, e.Line)) + " "
	for start, isLabelled := 0, false; start < len(all) || !isLabelled; prefix = gutter {
		end := start + rowLength(all[start:], room)
		p.line(prefix, all[start:end])
		left, right := min(max(from, start), end), max(min(to, end), start)
		offset, carets := lipgloss.Width(all[start:left]), ""
		if left < right {
			carets = strings.Repeat("^", max(lipgloss.Width(strings.TrimRight(all[left:right], " ")), 1))
		}
		if !isLabelled && to <= end {
			p.underline(gutter, offset, carets, e.Label, accent)
			isLabelled = true
		} else if carets != "" {
			p.underline(gutter, offset, carets, "", accent)
		}
		start = end
	}
}

// rowLength is how many bytes of s make a row, which ends after a space where it can.
func rowLength(s string, width int) int {
	row := ansi.Truncate(s, width, "")
	if space := strings.LastIndexByte(row, ' '); len(row) < len(s) && space > 0 {
		return space + 1
	}
	return cmp.Or(len(row), len(s))
}

func (p *page) underline(gutter string, offset int, carets, label string, accent style) {
	if carets != "" {
		line := gutter + spaces(offset) + accent(carets)
		if label != "" && lipgloss.Width(line+" "+label) <= p.width {
			p.line(line, " ", accent(label))
			return
		}
		p.line(line)
	}
	// The label starts under the mark, or as near to it as lets it fit.
	room := p.room(gutter)
	for _, line := range wrap(label, room) {
		p.line(gutter, spaces(min(offset, room-lipgloss.Width(label))), accent(line))
	}
}
