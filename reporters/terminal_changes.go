package reporters

import (
	"cmp"

	"github.com/vetgate/vetgate/scan/finding"
)

// Unless verbose, a diff shows this many changes, and of each this many lines.
const (
	shownChanges     = 40
	shownChangeLines = 16
)

func (p *page) changes(r *finding.Report) {
	if r.Diff == nil {
		return
	}
	ends := upgradeEnds(r)
	room := (p.width - len("Changes  ->  ")) / 2
	p.heading("Changes " + clipLeft(ends[0], room) + " → " + clipLeft(ends[1], room))

	capped(p, orderChanges(r.Diff.Changes), shownChanges, indent, p.change)
	p.gap()
	p.asides(indent, upgradeFacts(r.Diff))
}

// change gives each passage lines of its own. A sign in the margin cannot be
// forged by the text, as brackets around it could.
func (p *page) change(c finding.Change) {
	dress := p.plain
	switch {
	case widensReach(c):
		dress = p.grades[finding.Medium]
	case c.Action == finding.Removed:
		dress = p.faint
	}
	name := c.Name
	if c.Tool != "" {
		name += " (tool " + c.Tool + ")"
	}
	const kindWidth = len("instructions")
	p.prose(indent+dress(signOf(c.Action), pad(clip(c.Kind, kindWidth), kindWidth))+" ", cmp.Or(name, unnamed), dress)

	margin := indent + indent + p.faint("│") + " "
	styles := map[finding.Action]style{"": p.faint, finding.Added: p.grades[finding.Medium], finding.Removed: p.plain}
	var lines []string
	for _, passage := range changedWords(c) {
		for _, line := range wrap(passage.Text, p.room(margin+"+ ")) {
			lines = append(lines, styles[passage.Action](signOf(passage.Action), line))
		}
	}
	capped(p, lines, shownChangeLines, margin, func(line string) { p.line(margin, line) })
}
