package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// Unless verbose, a rule gets this many findings in full, then this many as a
// location alone, then a count.
const (
	shownInFull   = 3
	shownAsPlaces = 20
)

func (p *page) findings(r *finding.Report) {
	var shown, folded []finding.Finding
	for _, f := range r.Findings {
		switch {
		case f.IsScopeNote(), isWaived(f):
		case f.Severity >= finding.Medium || p.Verbose || p.FindingsOnly:
			shown = append(shown, f)
		default:
			folded = append(folded, f)
		}
	}
	if len(shown) > 0 {
		p.heading("Findings")
	}
	advised := map[string]bool{}
	for _, group := range groupByRule(shown) {
		p.group(r.Target.Source, group, advised)
	}
	if len(folded) > 0 {
		p.gap()
		grades, _ := countFindings(&finding.Report{Findings: folded})
		p.prose("", "Not shown: "+strings.Join(mapped(grades, gradeCount.String), ", ")+" (--verbose)", p.faint)
	}
}

// waived lists what the policy accepts, at any grade, with the reason for each.
func (p *page) waived(r *finding.Report) {
	waived := slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return !isWaived(f) })
	if len(waived) == 0 {
		return
	}
	p.heading("Waived")
	shown := p.limit(len(waived), shownAsPlaces)
	for _, f := range waived[:shown] {
		p.gap()
		p.facts(p.faint("○", strings.ToUpper(f.Severity.String()))+"  ", p.strong(f.Rule), p.faint("waived", waiverTerm(f.Waiver)))
		p.prose(indent, f.Message, p.plain)
		if p.Verbose {
			p.evidence(r.Target.Source, f)
		} else {
			p.line(indent, p.link(position(r.Target.Source, leadOf(f))))
		}
		p.prose(indent+p.strong("Reason")+"  ", f.Waiver.Reason, p.plain)
	}
	p.more(indent, len(waived)-shown)
}

// groupByRule gathers the findings of one rule at one grade, worst grade first.
func groupByRule(findings []finding.Finding) (groups [][]finding.Finding) {
	for _, f := range slices.SortedStableFunc(slices.Values(findings), worstFirst) {
		i := slices.IndexFunc(groups, func(g []finding.Finding) bool { return g[0].Rule == f.Rule && g[0].Severity == f.Severity })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// group writes one rule's findings. advised holds the fixes given so far, by rule.
func (p *page) group(source string, group []finding.Finding, advised map[string]bool) {
	full := p.limit(len(group), shownInFull)
	if p.FindingsOnly {
		full = len(group)
	}
	for _, f := range group[:full] {
		p.finding(source, f)
	}
	if rest := group[full:]; len(rest) > 0 {
		p.repeats(source, rest)
	}
	for _, f := range group[:full] {
		if f.Fix != "" && !advised[f.Rule+f.Fix] {
			advised[f.Rule+f.Fix] = true
			p.gap()
			p.prose(indent+p.fix("Fix")+"  ", f.Fix, p.plain)
		}
	}
}

func (p *page) finding(source string, f finding.Finding) {
	facts := append([]string{p.strong(f.Rule)}, dressed(remarksOn(f), p.faint)...)
	p.gap()
	p.facts(p.gradeLabel(f.Severity), facts...)
	p.prose(indent, f.Message, p.plain)
	p.gap()
	p.evidence(source, f)
}

// repeats lists further findings of a rule, one a line.
func (p *page) repeats(source string, rest []finding.Finding) {
	p.gap()
	p.prose(indent, fmt.Sprintf("%s more of %s:", number(len(rest)), rest[0].Rule), p.plain)
	listed := min(len(rest), shownAsPlaces)
	for _, f := range rest[:listed] {
		p.line(p.withRemark(indent+p.link(position(source, leadOf(f)))+"  ", f.Message))
	}
	p.more(indent, len(rest)-listed)
}
