package reporters

import (
	"io"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// terminalReporter writes reports for a person to read.
type terminalReporter struct {
	w     io.Writer
	opts  Options
	tally tally
}

func (t *terminalReporter) Add(report *finding.Report) error {
	p := newPage(t.opts)
	if t.tally.targets > 0 {
		p.divider()
	}
	t.tally.add(report)
	p.report(safeCopy(report), "")
	p.conclusion(report)
	return p.writeTo(t.w)
}

func (t *terminalReporter) Close() error {
	if t.tally.targets < 2 {
		return nil
	}
	p := newPage(t.opts)
	p.divider()
	p.tally(&t.tally)
	return p.writeTo(t.w)
}

// report writes a report and then its parts. parent is empty for a whole target.
func (p *page) report(r *finding.Report, parent string) {
	p.permalink = r.Target.Permalink
	p.summary(r, parent)
	p.parts(r)
	p.changes(r)
	p.findings(r)
	p.apart(r)
	p.waived(r)
	if !isCommand(r) && (p.Verbose || !p.FindingsOnly) {
		p.inventory(r.Inventory)
		p.coverage(r)
	}
	for i := range r.Parts {
		p.divider()
		p.report(&r.Parts[i], clip(nameOf(r.Target), p.width/2))
	}
	// Last, where they are still on the screen.
	p.advice(r)
	p.suggestion(r)
}

// suggestion never wraps a new line, so that it can be copied.
func (p *page) suggestion(r *finding.Report) {
	if r.Suggestion == "" {
		return
	}
	p.heading("Suggested instead (checked, not run)")
	for _, line := range suggestionDiff(r) {
		if line[0] == '+' {
			p.line(indent, p.verdicts[finding.Vetted](line))
		} else {
			p.prose(indent, line, p.faint)
		}
	}
}

func (p *page) coverage(r *finding.Report) {
	c := r.Coverage
	if c.FilesRead+len(c.Skipped) == 0 && r.Target.Ecosystem != "" {
		return
	}
	p.gap()
	p.asides("", coverageFacts(c))
	for _, skipped := range c.Skipped[:p.limit(len(c.Skipped), 0)] {
		p.place(indent, joinPath(r.Target.Source, skipped.Path), skipped.Reason)
	}
}

func (p *page) tally(t *tally) {
	facts := []string{p.strong(count(t.targets, "target"))}
	for _, v := range t.byVerdict() {
		facts = append(facts, p.verdicts[v.Verdict](v.String()))
	}
	p.facts("", facts...)
}

// advice keeps another's words behind a margin, so that no line of them passes for ours.
func (p *page) advice(r *finding.Report) {
	if r.Advice == nil {
		return
	}
	p.heading("Advisor")
	margin := indent + p.faint("│") + " "
	for _, t := range testimonies(r) {
		p.prose("", t.Title, p.strong)
		for _, q := range t.Quotes {
			for _, line := range wrap(q.Words, p.room(margin)) {
				p.line(margin, line)
			}
			p.prose(indent+indent, strings.Join(q.Sources, " · "), p.faint)
		}
		p.gap()
	}
	for _, note := range r.Advice.Notes {
		p.prose("", note, p.plain)
	}
	p.asides(p.strong("Receipt")+"  ", receiptFacts(r.Advice.Receipt, Escape))
}
