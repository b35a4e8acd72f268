package reporters

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
)

// leastNameWidth is the narrowest column of names that is worth a table.
const leastNameWidth = 14

// capabilities sets the tools, and apart from them the code that runs unasked,
// against what each can reach: in a table, or in words where a table won't fit.
func (p *page) capabilities(inv finding.Inventory) {
	tools := toolRows(inv.Tools, p.limit(len(inv.Tools), shownItems))
	unasked := unaskedRows(inv)
	rows := slices.Concat(tools, unasked)

	title := count(len(inv.Tools), "tool")
	nameWidth := lipgloss.Width(title)
	for _, r := range rows {
		nameWidth = max(nameWidth, lipgloss.Width(r.Name))
	}
	header, write := "", p.rowInWords
	if room := p.room(indent + capabilityHeader()); room >= leastNameWidth && len(rows) > 0 {
		header, write, nameWidth = capabilityHeader(), p.rowInCells, min(nameWidth, room)
	} else {
		nameWidth = min(nameWidth, p.width/2-len(indent))
	}

	p.line(indent, p.faint(strings.TrimRight(pad(title, nameWidth)+header, " ")))
	for _, r := range tools {
		write(indent+pad(clip(r.Name, nameWidth), nameWidth), r)
	}
	p.more(indent, len(inv.Tools)-len(tools))
	if len(tools) > 0 && len(unasked) > 0 {
		p.line(indent, p.faint(strings.Repeat("╌", nameWidth+len(header))))
	}
	for _, r := range unasked {
		write(indent+pad(p.strong(r.Name), nameWidth), r)
	}

	p.gap()
	if header == "" {
		tools = nil // words need no key
	}
	for _, line := range legend(inv, tools) {
		p.prose(indent, line, p.faint)
	}
}

func columnTitle(c finding.Capability) string { return strings.TrimPrefix(string(c), "fs-") }

func capabilityHeader() string {
	return "  " + strings.Join(mapped(finding.Capabilities, columnTitle), "  ")
}

func (p *page) rowInCells(line string, r row) {
	cells := map[string]string{"": p.faint("·"), "●": p.link("●"), "?": "?"}
	for i, mark := range r.Marks() {
		width := len(columnTitle(finding.Capabilities[i]))
		line += "  " + pad(spaces((width-1)/2)+cells[mark], width)
	}
	p.line(line)
}

func (p *page) rowInWords(name string, r row) {
	words := r.Words()
	if r.rank() == 0 {
		words = dressed(words, p.faint)
	}
	p.facts(name+"  ", words...)
}
