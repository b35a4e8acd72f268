package reporters

import (
	"html/template"
	"reflect"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// Caps on one card, so that no target can fill the page or outgrow it.
const (
	cardItems    = 200
	cardEvidence = 10
	cardText     = 2000
	cardExcerpt  = 240
)

// A card is one report on a page, as html/card.tmpl reads it.
type card struct {
	*finding.Report
	Parent string
	Open   bool
	// Gated sets what would have run with the gate off beside what the gate does.
	Gated bool
	// Decisions are empty for a part, which is decided on with its parent.
	Decisions decisions
	// Cut says what the caps have left out so far.
	Cut []string
}

// cardFunctions lend the template what the other formats use.
var cardFunctions = template.FuncMap{
	"number": number, "count": count, "sign": signOf, "name": nameOf, "why": why, "isCommand": isCommand,
	"waiverTerm": waiverTerm, "position": position, "permalink": permalink, "decision": decisionIn, "reminders": reminders, "provenance": provenance,
	"orderChanges": orderChanges, "ends": upgradeEnds, "upgradeFacts": upgradeFacts, "widens": widensReach, "changedWords": changedWords,
	"lists": nameLists, "unasked": unaskedRows, "legend": legend, "coverage": coverageFacts, "testimonies": testimonies,
	"squeeze": text.Squeeze, "lowerCase": strings.ToLower,
	"rejectTitle":  func() string { return rejectTitle },
	"apartTitle":   func() string { return apartTitle },
	"members":      func(c campaign) []member { return first(c.Members, cardItems) },
	"waiveTitle":   func() string { return waiveTitle },
	"capabilities": func() []finding.Capability { return finding.Capabilities },
	"lower":        func(v finding.Verdict) string { return strings.ToLower(string(v)) },
	"clip":         func(s string) string { return text.Clip(s, cardText) },
	"receipt":      func(r finding.Receipt) []string { return receiptFacts(r, Escape) },
	"places": func(f finding.Finding) []finding.Evidence {
		return append(orderEvidence(f, cardEvidence, cardEvidence), first(alsoAt(f), cardEvidence)...)
	},
	"placeCount": func(f finding.Finding) int { return len(f.Evidence) + len(f.Also) },
	"minus":      func(a, b int) int { return a - b },
	"window": func(e finding.Evidence) [3]string {
		before, marked, after := window(e, cardExcerpt)
		return [3]string{before, marked, after}
	},
}

// cardOf clips each text that the template shows as it stands.
func cardOf(report *finding.Report) *card {
	safe := safeCopy(report).Rewrite(func(field, s string) string {
		if slices.Contains([]string{"Excerpt", "Description", "Old", "New", "Suggestion"}, field) {
			return s
		}
		return text.Clip(s, cardText)
	})
	safe.SortFindings()
	return &card{Report: safe}
}

// Capped returns the first items of any list, and notes how many it left out.
func (c *card) Capped(noun string, list reflect.Value) reflect.Value {
	if n := list.Len() - cardItems; n > 0 {
		c.Cut = append(c.Cut, count(n, noun))
	}
	return list.Slice(0, min(list.Len(), cardItems))
}

// Tools are those that fit the card.
func (c *card) Tools() []row {
	c.Capped("tool", reflect.ValueOf(c.Inventory.Tools)) // for its note; toolRows chooses which to keep
	return toolRows(c.Inventory.Tools, cardItems)
}

// Counts gives "2 high", "1 waived" and so on.
func (c *card) Counts() []string {
	grades, apart := countFindings(c.Report)
	return append(mapped(grades, gradeCount.String), apart...)
}

// A section is some of a card's findings, with what it takes to show them.
type section struct {
	Groups            []*group
	Source, Permalink string
	Verdict           finding.Verdict
}

// Listed are the findings about what would be installed.
func (c *card) Listed() section {
	return c.section(func(f finding.Finding) bool { return !f.IsScopeNote() && !isApart(f) })
}

// Apart are the minor findings about the rest.
func (c *card) Apart() section { return c.section(isApart) }

func (c *card) section(holds func(finding.Finding) bool) section {
	findings := those(c.Findings, holds)
	c.Capped("finding", reflect.ValueOf(findings))
	return section{grouped(first(findings, cardItems)), c.Target.Source, c.Target.Permalink, c.Verdict()}
}

// Notes say what the verdict does not cover.
func (c *card) Notes() []finding.Finding {
	return first(those(c.Findings, finding.Finding.IsScopeNote), cardItems)
}

// Installs are the things that would come in with the gate off.
func (c *card) Installs() []finding.Report {
	installs := []finding.Report{*c.Report}
	if isCommand(c.Report) {
		installs = first(c.Parts, cardItems)
	}
	return mapped(installs, func(r finding.Report) finding.Report {
		r.Inventory.Scripts = first(r.Inventory.Scripts, cardEvidence)
		return r
	})
}

// Reasons has the worst finding of each rule that stands in the way of VETTED.
func (c *card) Reasons() (reasons []finding.Finding) {
	for _, f := range slices.SortedStableFunc(slices.Values(c.AllFindings()), worstFirst) {
		if f.IsSerious() && !slices.ContainsFunc(reasons, func(r finding.Finding) bool { return r.Rule == f.Rule }) {
			reasons = append(reasons, f)
		}
	}
	return reasons
}
