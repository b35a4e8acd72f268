package reporters

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// WriteRules writes opts.Rules as a table for a terminal, by category and then
// worst first.
func WriteRules(w io.Writer, opts Options) error {
	rules := slices.SortedFunc(slices.Values(opts.Rules), func(a, b finding.RuleDoc) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.ID, b.ID))
	})
	idWidth := 0
	for _, rule := range rules {
		idWidth = max(idWidth, len(rule.ID))
	}

	p := newPage(opts)
	p.facts("", p.strong(count(len(rules), "rule")), p.faint("for one in full: vetgate explain RULE"))
	for i, rule := range rules {
		if i == 0 || rule.Category != rules[i-1].Category {
			p.heading(string(rule.Category))
		}
		p.ruleRow(rule, idWidth)
	}
	return p.writeTo(w)
}

func (p *page) ruleRow(rule finding.RuleDoc, idWidth int) {
	const leastTitleWidth = 24

	prefix := indent + pad(rule.ID, idWidth+2) + pad(p.grades[rule.Severity](rule.Severity.String()), len("critical  "))
	if p.room(prefix) < leastTitleWidth {
		p.line(prefix)
		prefix = indent + indent
	}
	p.prose(prefix, rule.Title, p.plain)
}

// An Example is a file that shows what a rule does or does not report.
type Example struct{ Path, Text string }

// WriteRule explains one rule for a terminal, with files that it reports (hit)
// and files that it lets pass (miss).
func WriteRule(w io.Writer, rule finding.RuleDoc, hit, miss []Example, opts Options) error {
	p := newPage(opts)
	p.facts(p.gradeLabel(rule.Severity), p.strong(rule.ID))
	p.prose(indent, rule.Title, p.strong)

	facts := []string{p.faint(string(rule.Category))}
	if rule.CWE != 0 {
		facts = append(facts, p.faint(fmt.Sprintf("CWE-%d", rule.CWE)))
	}
	for _, entry := range rule.OWASP {
		facts = append(facts, p.faint("OWASP", entry))
	}
	p.facts(indent, facts...)

	for paragraph := range strings.SplitSeq(rule.Doc, "\n\n") {
		p.gap()
		p.prose(indent, paragraph, p.plain)
	}
	p.riskAndNext(rule.Severity, rule.Risk, rule.Next)
	if rule.Fix != rule.Next {
		p.prose(indent+p.fix("Fix")+"   ", "For the author: "+rule.Fix, p.plain)
	}
	p.examples("Reported", hit)
	p.examples("Not reported", miss)
	return p.writeTo(w)
}

// examples are escaped like a target's text, since they hold the same tricks.
func (p *page) examples(title string, examples []Example) {
	if len(examples) > 0 {
		p.heading(title)
	}
	gutter, continued := indent+p.faint("│")+" ", indent+p.faint("┆")+" "
	for _, example := range examples {
		p.gap()
		p.line(indent, p.link(escape(example.Path)))
		for line := range strings.Lines(example.Text) {
			prefix := gutter
			for _, piece := range chop(escape(expandTabs(strings.TrimSuffix(line, "\n"))), p.room(gutter)) {
				p.line(prefix, piece)
				prefix = continued
			}
		}
	}
}
