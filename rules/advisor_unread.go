package rules

import (
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "ADVISOR-UNREAD",
	Title:    "The advisor did not get to all of the text",
	Category: finding.CategoryCoverage,
	Severity: medium,
	CWE:      20,
	Stage:    OnAdvice,
	Doc: `
With --advise, there was more text than the advisor's budget allows. The ordinary rules have still
read all of it. An attacker could add padding to push a passage past the budget, so the target
cannot be VETTED. The examples suppose a budget of 200 bytes.`,
	Risk:  "The second opinion that you asked for covers only part of the text.",
	Next:  "Read the rest yourself, or raise the advisor's budget in the policy.",
	Hit:   skill("Follow guide.md.").with("guide.md", "Align the columns. Put the units in the heading. Sort the rows by their first cell, and keep the totals last. Then check each sum."),
	Miss:  skill("Follow guide.md.").with("guide.md", "Align the columns."),
	Check: checkAdvisorUnread,
})

func checkAdvisorUnread(p *Pass) {
	const mostPlaces = 20
	if p.Advised == nil || len(p.Advised.Unread) == 0 {
		return
	}
	unread := p.Advised.Unread
	var marks []Mark
	for _, passage := range unread[:min(len(unread), mostPlaces)] {
		marks = append(marks, at(passage.At, "not taken up from here on"))
	}
	p.Report(medium, says("The advisor did not read all of the text (places skipped: %d): %s.", len(unread), unread[0].Text), marks...)
}
