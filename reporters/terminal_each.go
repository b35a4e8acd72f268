package reporters

import (
	"fmt"
	"io"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// nothingChanged is the whole report of a run that lists only changes, and found none.
const nothingChanged = "Nothing is new, changed or worse since the earlier report."

// eachReporter writes a line for each of many reports, and keeps only a tally.
type eachReporter struct {
	w     io.Writer
	page  *page
	tally tally
	wrote bool
}

func (e *eachReporter) Add(report *finding.Report) error {
	e.tally.add(report)
	vetted := report.Verdict() == finding.Vetted
	if vetted && !e.page.Verbose && !e.page.Changes {
		return nil
	}
	e.wrote = true
	e.page.verdictLine(report)
	for _, f := range reminders(report) {
		e.page.findingBelow(f)
	}
	if !vetted && e.page.Verbose {
		e.page.divider()
		e.page.report(safeCopy(report), "")
		e.page.divider()
	}
	return e.page.writeTo(e.w)
}

func (e *eachReporter) Close() error {
	if e.page.Changes && e.tally.targets == 0 {
		e.page.line(nothingChanged)
		return e.page.writeTo(e.w)
	}
	e.page.campaigns(e.tally.campaigns())
	e.page.runSummary(&e.tally)
	if !e.wrote {
		e.page.text.Next(len("\n")) // the gap above the summary, which nothing precedes
	}
	return e.page.writeTo(e.w)
}

// verdictLine gives a verdict, its target and its worst finding. It escapes what
// it shows. The source is never cut, since it is what the reader scans next.
func (p *page) verdictLine(r *finding.Report) {
	verdict := r.Verdict()
	line := p.verdictCell(verdict) + escape(labelOf(r.Target))
	f, found := deciding(r)
	if !found {
		p.line(line)
		return
	}
	if r.Target.Commit == "" && r.Target.Entry == "" && f.Category != finding.CategoryPolicy {
		p.line(p.withRemark(line+"  "+p.grades[f.Severity](escape(f.Rule))+"  ", escape(f.Message)))
		return
	}
	// An address fills the line, and the user's own reason must not be cut.
	p.line(line)
	p.findingBelow(f)
}

func (p *page) findingBelow(f finding.Finding) {
	const longest = 300
	p.prose(indent+p.grades[f.Severity](escape(f.Rule))+"  ", text.Clip(escape(f.Message), longest), p.faint)
}

func (p *page) campaigns(all []campaign) {
	if len(all) == 0 {
		return
	}
	p.heading("Campaigns")
	capped(p, all, shownCampaigns, indent, func(c campaign) {
		p.prose(indent, c.Title(), p.strong)
		capped(p, c.Members, shownMembers, indent+indent, func(m member) { p.line(indent, indent, p.verdictCell(m.Verdict), m.Name) })
	})
}

func (p *page) runSummary(t *tally) {
	p.heading("Summary")
	digits := max(len(number(t.targets)), len("targets"))
	row := func(n int, rest ...string) {
		p.line(append([]string{indent, fmt.Sprintf("%*s  ", digits, number(n))}, rest...)...)
	}
	p.line(indent, p.faint(fmt.Sprintf("%*s  verdict", digits, "targets")))
	for _, verdict := range verdictsWorstFirst {
		row(t.verdicts[verdict], p.verdicts[verdict](string(verdict)))
	}
	row(t.targets, p.strong("in all"))

	if rules := t.rankedRules()[:p.limit(len(t.rules), shownRules)]; len(rules) > 0 {
		width := len("commonest rules")
		for _, r := range rules {
			width = max(width, lipgloss.Width(r.Rule))
		}
		p.gap()
		p.line(indent, p.faint(fmt.Sprintf("%*s  %-*s  at worst", digits, "targets", width, "commonest rules")))
		for _, r := range rules {
			row(r.Targets, pad(r.Rule, width+2), p.grades[r.Worst](r.Worst.String()))
		}
	}

	notes := setApart(t.waived, t.baselined)
	if t.verdicts[finding.Vetted] > 0 && !p.Verbose && !p.Changes {
		notes = append(notes, "VETTED not listed (--verbose)")
	}
	if len(notes) > 0 {
		p.gap()
		p.asides(indent, notes)
	}
	if p.Decidable && t.undecided > 0 {
		p.nextStepsForEach()
	}
}
