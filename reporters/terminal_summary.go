package reporters

import (
	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
)

// summary gives the verdict, the reason for it and its limits.
func (p *page) summary(r *finding.Report, parent string) {
	verdict := r.Verdict()

	badge := p.badge(verdict)
	p.line(badge, p.strong(clip(nameOf(r.Target), p.room(badge))))
	margin := spaces(lipgloss.Width(badge))
	p.facts(margin, p.identity(r, parent, p.room(margin))...)
	p.gap()

	// The whole message is further down, so a long one may be cut short here.
	p.prose(indent, clip(why(r), 3*p.width), p.strong)
	if worst, _ := deciding(r); verdict != finding.Vetted && parent == "" {
		p.prose(indent, worst.Risk, p.plain)
	}
	grades, apart := countFindings(r)
	counts := mapped(grades, func(g gradeCount) string { return p.grades[g.Grade](g.String()) })
	p.facts(indent, append(counts, dressed(apart, p.faint)...)...)
	if r.Target.Integrity != "" || r.Target.Commit != "" {
		p.gap()
		p.pin("integrity", r.Target.Integrity)
		p.pin("commit", r.Target.Commit)
	}

	for _, f := range r.Findings {
		if f.IsScopeNote() {
			p.gap()
			p.prose(indent+p.link("Note")+"  ", f.Message, p.plain)
		}
	}
}

// pin writes a hash whole, since half of one identifies nothing.
func (p *page) pin(title, hash string) {
	if hash != "" {
		p.prose(indent+pad(p.faint(title), len("integrity ")), hash, p.faint)
	}
}

// parts gives the verdict of each part, ahead of their reports.
func (p *page) parts(r *finding.Report) {
	if len(r.Parts) > 0 {
		p.heading("Parts")
	}
	for _, part := range r.Parts {
		verdict, name := part.Verdict(), part.Target.Source
		if name == r.Target.Source { // one server of a config
			name = nameOf(part.Target)
		}
		p.prose(indent+p.verdictCell(verdict), name, p.plain)
	}
}

// identity always holds the source, since a target chooses its own name.
func (p *page) identity(r *finding.Report, parent string, room int) []string {
	facts := []string{r.Target.Kind}
	if r.Target.Version != "" {
		facts = append(facts, "version "+r.Target.Version)
	}
	if r.Target.Source != nameOf(r.Target) {
		facts = append(facts, clipLeft(r.Target.Source, room))
	}
	if parent != "" {
		facts = append(facts, "part of "+parent)
	}
	if len(r.Parts) > 0 {
		facts = append(facts, "with "+count(len(r.Parts), "part")+" below")
	}
	return dressed(facts, p.faint)
}
