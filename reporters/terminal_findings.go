package reporters

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// Unless verbose, a rule gets this many messages in full, then this many as a
// location alone, then a count.
const (
	shownInFull   = 3
	shownAsPlaces = 10
)

func (p *page) findings(r *finding.Report) {
	var shown, folded []finding.Finding
	for _, f := range r.Findings {
		switch {
		case f.IsScopeNote(), isWaived(f), isApart(f):
		case f.Severity >= finding.Medium || p.Verbose || p.FindingsOnly:
			shown = append(shown, f)
		default:
			folded = append(folded, f)
		}
	}
	if len(shown) > 0 {
		p.heading("Findings")
	}
	slices.SortStableFunc(shown, worstFirst)
	verdict := r.Verdict()
	for _, g := range grouped(shown) {
		p.group(r.Target.Source, g, verdict)
	}
	if len(folded) > 0 {
		p.gap()
		grades, _ := countFindings(&finding.Report{Findings: folded})
		p.prose("", "Not shown: "+strings.Join(mapped(grades, gradeCount.String), ", ")+" (--verbose)", p.faint)
	}
}

// apart samples the minor findings in files that no install brings.
func (p *page) apart(r *finding.Report) {
	findings := those(r.Findings, isApart)
	groups := grouped(findings)
	if len(groups) == 0 {
		return
	}
	p.heading(apartTitle)
	if p.Verbose {
		for _, g := range groups {
			p.group(r.Target.Source, g, r.Verdict())
		}
		return
	}
	samples := first(groups, shownInFull)
	for _, g := range samples {
		p.findingLine(r.Target.Source, g.Finding, g.Message)
	}
	p.more(indent, len(findings)-len(samples))
}

// waived lists what the policy accepts, at any grade, with the reason for each.
func (p *page) waived(r *finding.Report) {
	waived := those(r.Findings, isWaived)
	if len(waived) == 0 {
		return
	}
	p.heading("Waived")
	capped(p, waived, shownAsPlaces, indent, func(f finding.Finding) {
		p.gap()
		p.facts(p.faint("○", strings.ToUpper(f.Severity.String()))+"  ", p.strong(f.Rule), p.faint("waived", waiverTerm(f.Waiver)))
		p.prose(indent, f.Message, p.plain)
		if p.Verbose {
			p.evidence(r.Target.Source, f)
		} else {
			p.line(indent, p.link(position(r.Target.Source, leadOf(f))))
		}
		p.prose(indent+p.strong("Reason")+"  ", f.Waiver.Reason, p.plain)
	})
}

// group gives each message once, and ends with what the findings mean for the reader.
func (p *page) group(source string, g *group, verdict finding.Verdict) {
	p.gap()
	p.facts(p.gradeLabel(g.Severity), append([]string{p.strong(g.Rule)}, dressed(g.Remarks(), p.faint)...)...)

	full := p.inFull(len(g.Cases), shownInFull)
	for _, same := range g.Cases[:full] {
		p.prose(indent, same[0].Message, p.plain)
		p.gap()
		shown := p.inFull(len(same), 1)
		for _, f := range same[:shown] {
			p.evidence(source, f)
		}
		others := slices.Concat(same[shown:], repeatsOf(same...))
		p.places(source, "The same in "+count(len(others), "more place")+":", others, markedWords)
		p.gap()
	}
	rest := slices.Concat(g.Cases[full:]...)
	rest = append(rest, repeatsOf(rest...)...)
	p.places(source, number(len(rest))+" more of "+g.Rule+":", rest, messageOf)

	p.riskAndNext(g.Severity, g.Risk, g.NextStep(verdict))
}

func (p *page) riskAndNext(grade finding.Severity, risk, next string) {
	p.gap()
	p.prose(indent+p.grades[grade]("Risk")+"  ", risk, p.plain)
	p.prose(indent+p.fix("Next")+"  ", next, p.plain)
}

func (p *page) inFull(n, most int) int {
	if p.FindingsOnly {
		return n
	}
	return p.limit(n, most)
}

// places lists findings one a line, under a title.
func (p *page) places(source, title string, findings []finding.Finding, remark func(finding.Finding) string) {
	if len(findings) == 0 {
		return
	}
	p.prose(indent, title, p.plain)
	capped(p, findings, shownAsPlaces, indent, func(f finding.Finding) { p.findingLine(source, f, remark(f)) })
}

func (p *page) findingLine(source string, f finding.Finding, remark string) {
	p.line(p.withRemark(indent+p.link(position(source, leadOf(f)))+"  ", remark))
}

func messageOf(f finding.Finding) string { return f.Message }

// markedWords is a finding's first line of evidence, from its mark on.
func markedWords(f finding.Finding) string {
	e := leadOf(f)
	return expandTabs(string([]rune(e.Excerpt)[e.Mark[0]:]))
}
