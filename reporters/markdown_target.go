package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// Caps that keep any one item of a section small.
const (
	mdExcerptWidth = 100
	mdFlowSteps    = 8
	mdPassages     = 12
)

// mdTargetOf takes a report from [safeCopy]. The findings of its parts are merged
// with its own, so that the worst of all comes first.
func mdTargetOf(r *finding.Report) mdTarget {
	var (
		serious = mdSection{noun: "finding"}
		notes   = mdSection{noun: "note"}
		mild    = mdFolded("low or info finding", "Low and info findings", "")
		apart   = mdFolded("minor finding", apartTitle, "")
		waived  = mdSection{noun: "waived finding", open: "**Waived**\n\n", close: "\n"}
		parts   = mdSection{noun: "part", open: mdHeader("Verdict", "Part", "Worst finding"), close: "\n"}
	)
	all := sourcedFindings(r)
	slices.SortStableFunc(all, func(a, b sourced) int { return worstFirst(a.Finding, b.Finding) })
	for _, f := range all {
		switch {
		case isWaived(f.Finding):
			waived.add(mdWaived(f))
		case f.IsScopeNote():
			notes.add("> Note: " + mdProse(f.Message) + "\n\n")
		case isApart(f.Finding):
			apart.add(mdFinding(f))
		case f.Severity >= finding.Medium:
			serious.add(mdFinding(f))
		default:
			mild.add(mdFinding(f))
		}
	}
	for i := range r.Parts {
		parts.add(mdVerdictRow(&r.Parts[i]))
	}
	return mdTarget{
		row:      mdVerdictRow(r),
		head:     mdHead(r),
		sections: []mdSection{serious, mdSuggestion(r), mdChanges(r), parts, notes, waived, mdAdvice(r), mdTools(r.Inventory), mild, mdInventory(r), apart},
	}
}

func mdHead(r *finding.Report) string {
	t := r.Target
	facts := []string{mdProse(t.Kind)}
	for _, fact := range [][2]string{{"name", t.Name}, {"version", t.Version}, {"commit", t.Commit}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+" "+mdCode(fact[1]))
		}
	}
	grades, apart := countFindings(r)
	facts = append(facts, mapped(grades, gradeCount.String)...)
	return mdVerdict(r.Verdict()) + ": " + mdCode(t.Source) + "\n\n" + mdProse(why(r)) + "\n\n" + mdFacts(append(facts, apart...))
}

func mdFinding(f sourced) string {
	facts := []string{"**" + strings.ToUpper(f.Severity.String()) + "** " + mdCode(f.Rule), mdCode(position(f.Source, leadOf(f.Finding)))}
	if f.IsPart && isAddress(f.Source) {
		facts = append(facts, "in "+mdCode(f.Source))
	}
	details := mdFence("text", mdEvidence(f))
	if f.Risk != "" {
		details += "\n**Risk:** " + mdProse(f.Risk) + "\n"
	}
	if f.Fix != "" {
		details += "\n**Fix:** " + mdProse(f.Fix) + "\n"
	}
	return strings.Join(append(facts, mapped(remarksOn(f.Finding), mdProse)...), " · ") + "\\\n" + mdProse(f.Message) + "\n\n" +
		"<details><summary>Evidence and fix</summary>\n\n" + details + "\n</details>\n\n"
}

func mdEvidence(f sourced) (lines []string) {
	shown := orderEvidence(f.Finding, shownEvidence, mdFlowSteps)
	for _, e := range shown {
		where := text.Clip(position(f.Source, e), markdownName)
		if e.Step > 0 {
			where = fmt.Sprintf("%d. %s", e.Step, where)
		}
		lines = append(lines, where+"  "+text.Clip(e.Label, markdownName))
		if e.Source != "" {
			lines = append(lines, "  "+text.Clip(strings.Join(provenance(f.Source, e), " · "), markdownName))
		}
		if e.Excerpt == "" {
			continue
		}
		before, marked, after := window(e, mdExcerptWidth)
		// The backticks are spelled out here, or the underline would be misplaced.
		before, marked = loneBackticks.Replace(before), loneBackticks.Replace(marked)
		lines = append(lines, "  │ "+text.Clip(before+marked+after, markdownName))
		if marked != "" {
			lines = append(lines, "  │ "+spaces(lipgloss.Width(before))+strings.Repeat("^", lipgloss.Width(marked)))
		}
	}
	if n := len(f.Evidence) + len(f.Also) - len(shown); n > 0 {
		lines = append(lines, "and "+count(n, "more place"))
	}
	return lines
}

func mdWaived(f sourced) string {
	return fmt.Sprintf("- %s %s at %s, %s: %s Reason: %s\n", f.Severity, mdCode(f.Rule), mdCode(position(f.Source, leadOf(f.Finding))),
		mdProse(waiverTerm(f.Waiver)), mdProse(f.Message), mdProse(f.Waiver.Reason))
}

func mdAdvice(r *finding.Report) mdSection {
	section := mdSection{noun: "advice item"}
	if r.Advice == nil {
		return section
	}
	for _, t := range testimonies(r) {
		items := mapped(t.Quotes, func(q quote) string {
			return strings.TrimSuffix("- “"+mdProse(q.Words)+"” ("+strings.Join(mapped(q.Sources, mdCode), ", ")+")", " ()")
		})
		section.add("**" + t.Title + "**\n\n" + strings.Join(items, "\n") + "\n\n")
	}
	for _, note := range r.Advice.Notes {
		section.add("> Note: " + mdProse(note) + "\n\n")
	}
	section.add("**The advisor's receipt:** " + mdFacts(receiptFacts(r.Advice.Receipt, mdCode)))
	return section
}
