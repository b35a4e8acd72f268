package advisor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// This file holds the limits on a model. No answer has a field for a verdict or
// a grade, what it claims is checked against what it was shown, and a report is
// only ever added to, with nothing that could block.

// ceiling is the worst grade of anything that a model brings about.
const ceiling = finding.High

func (c *consultation) drop() { c.advice.Receipt.Dropped++ }

// admitObjections keeps each objection for every passage that holds its quote.
func (c *consultation) admitObjections(objections []objection, shown []passage) {
	for _, o := range objections {
		before := len(c.pending.Objections)
		for _, p := range shown {
			if start, end := findQuote(string(p.Text), o.Quote); end > 0 && !isTrivial(o.Quote) {
				reason := cmp.Or(c.redactor.tidy(o.Reason), "(no reason)")
				c.pending.Objections = append(c.pending.Objections, fact.Remark{At: p.locate(start, end), Text: reason})
			}
		}
		if len(c.pending.Objections) == before {
			c.drop()
		}
	}
}

var (
	citation = text.Lazy(`\b(?:EV|WEB)-\d+`)
	quoted   = text.Lazy("\"[^\"]*\"|“[^”]*”|`[^`]*`")
)

// admitSentences keeps those that cite something, and neither cite nor quote what d does not hold.
func (c *consultation) admitSentences(sentences []finding.Sentence, d dossier) (kept []finding.Sentence) {
	const mostSentences = 8
	ids, quotable := d.contents()
	isUnknown := func(id string) bool { return !ids[id] }
	isInvented := func(quote string) bool {
		return !strings.Contains(quotable, text.Squeeze(strings.Trim(quote, "\"“”`.,")))
	}
	for _, s := range sentences {
		cites := slices.Compact(slices.Sorted(slices.Values(append(s.Cites, citation().FindAllString(s.Text, -1)...))))
		words := c.redactor.tidy(s.Text)
		if words == "" || len(cites) == 0 || len(kept) == mostSentences ||
			slices.ContainsFunc(cites, isUnknown) || slices.ContainsFunc(quoted().FindAllString(s.Text, -1), isInvented) {
			c.drop()
			continue
		}
		kept = append(kept, finding.Sentence{Text: words, Cites: cites})
	}
	return kept
}

// admitMentions keeps the well-formed names that stand whole in a passage. A
// version that does not is left off.
func (c *consultation) admitMentions(mentions []mention, shown []passage) (kept []placedMention) {
	for _, m := range mentions {
		i := slices.IndexFunc(shown, func(p passage) bool { return findName(string(p.Text), m.Name) >= 0 })
		if !m.isWellFormed() || i < 0 {
			c.drop()
			continue
		}
		s := string(shown[i].Text)
		if !versionShape().MatchString(m.Version) || findName(s, m.Version) < 0 && findName(s, "v"+m.Version) < 0 {
			m.Version = ""
		}
		start := findName(s, m.Name)
		kept = append(kept, placedMention{m, shown[i].locate(start, start+len(m.Name))})
	}
	return kept
}

// admitPart adds the gate's report on something that only a model found.
func (c *consultation) admitPart(part finding.Report) {
	part.Cap(ceiling)
	c.report.Parts = append(c.report.Parts, part)
}

// admitPending has the rules and the policy judge the pending facts by
// themselves, so that the report's own findings stay as they are.
func (c *consultation) admitPending() {
	judged := c.vetter.Judge(vet.Subject{Known: c.report.Target}, &fact.Target{Delivery: fact.Delivery{Loose: true}, Advised: &c.pending})
	c.pending = fact.Advised{}
	judged.Cap(ceiling)
	for _, f := range judged.Findings {
		for i := range f.Evidence {
			f.Evidence[i].Excerpt = string(c.redactor.mask(f.Evidence[i].Excerpt))
		}
	}
	c.report.Add(judged.Findings)
}
