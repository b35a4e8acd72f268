package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var idShape = text.Lazy(`^[A-Z][A-Z0-9]*(-[A-Z0-9]+)*$`)

// An ownCheck reports what a user's rule finds in the files that it reads.
type ownCheck struct {
	find     func(*rules.Pass, *fact.File) []fact.Span
	paths    []string
	severity finding.Severity
	message  string
}

func (c *ownCheck) run(p *rules.Pass) {
	for _, f := range p.Files {
		if f.Text == "" || !c.reads(f.Path) {
			continue
		}
		for _, at := range c.find(p, f) {
			p.Report(c.severity, rules.Phrase(c.message), rules.Mark{At: at, Label: "matched here"})
		}
	}
}

func (c *ownCheck) reads(path string) bool {
	return len(c.paths) == 0 || slices.ContainsFunc(c.paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

// ownRule reads what all of a user's rules have. The caller gives the check its way to find.
func (r *reader) ownRule(n *yaml.Node, what string, fields map[string]*yaml.Node) (*rules.Rule, *ownCheck) {
	id := r.newRuleID(fields["id"])
	r.once(n, "rule "+id+" is already defined")
	title, message := r.sentence(fields["title"], "title"), r.sentence(fields["message"], "message")
	if title == "" && message == "" {
		r.failf(n, "%s needs a title or a message", what)
	}
	check := &ownCheck{severity: finding.Medium, message: cmp.Or(message, title), paths: each(r.filledList(fields["paths"], "paths"), r.pathGlob)}
	if severity := fields["severity"]; severity != nil {
		check.severity = r.severity(severity, severities)
	}
	return &rules.Rule{
		ID: id, Title: cmp.Or(title, message), Category: finding.CategoryPolicy, Severity: check.severity, Confidence: finding.Sure,
		Doc: "The policy file defines this rule. " + check.message, Fix: r.sentence(fields["fix"], "fix"), Check: check.run,
	}, check
}

func (r *reader) textRule(n *yaml.Node) *rules.Rule {
	const what = "a text rule"
	fields := r.fields(n, what, "id", "title", "message", "pattern", "literals", "paths", "severity", "fix")
	r.require(n, what, fields, "id")
	rule, check := r.ownRule(n, what, fields)
	rule.Fix = cmp.Or(rule.Fix, "Remove the text, or waive the finding in the policy.")
	search := r.search(n, fields["pattern"], fields["literals"])
	check.find = func(_ *rules.Pass, f *fact.File) (spans []fact.Span) {
		for _, match := range search(f.Text) {
			spans = append(spans, f.Span(match.Start, match.End))
		}
		return spans
	}
	return rule
}

func (r *reader) newRuleID(n *yaml.Node) string {
	id := strings.ToUpper(r.text(n, "id"))
	switch {
	case id == "":
	case !idShape().MatchString(id):
		r.failf(n, "id %q must be words of letters and digits joined by hyphens, such as ACME-HOST", id)
	case rules.Find(id) != nil:
		r.failf(n, "id %s belongs to a built-in rule; give yours a prefix, such as ACME-%[1]s", id)
	}
	return id
}
