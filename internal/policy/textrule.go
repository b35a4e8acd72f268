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

// A textCheck reports a user's pattern wherever a text file has it.
type textCheck struct {
	search   search
	paths    []string
	severity finding.Severity
	message  string
}

func (c textCheck) run(p *rules.Pass) {
	for _, at := range c.matches(p.Files) {
		p.Report(c.severity, rules.Phrase(c.message), rules.Mark{At: at, Label: "matched here"})
	}
}

func (c textCheck) matches(files []*fact.File) []fact.Span {
	var spans []fact.Span
	for _, f := range files {
		if f.Text == "" || !c.reads(f.Path) {
			continue
		}
		for _, match := range c.search(f.Text) {
			spans = append(spans, f.Span(match.Start, match.End))
		}
	}
	return spans
}

func (c textCheck) reads(path string) bool {
	return len(c.paths) == 0 || slices.ContainsFunc(c.paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

func (r *reader) textRule(n *yaml.Node) *rules.Rule {
	fields := r.fields(n, "a text rule", "id", "title", "message", "pattern", "literals", "paths", "severity", "fix")
	r.require(n, "a text rule", fields, "id")
	id := r.newRuleID(fields["id"])
	r.once(n, "rule "+id+" is already defined")
	title, message := r.sentence(fields["title"], "title"), r.sentence(fields["message"], "message")
	if title == "" && message == "" {
		r.failf(n, "a text rule needs a title or a message")
	}
	check := r.textCheck(n, fields, cmp.Or(message, title))
	return &rules.Rule{
		ID: id, Title: cmp.Or(title, message), Category: finding.CategoryPolicy, Severity: check.severity, Confidence: finding.Sure,
		Doc:   "The policy file defines this rule. " + check.message,
		Fix:   cmp.Or(r.sentence(fields["fix"], "fix"), "Remove the text, or waive the finding in the policy."),
		Check: check.run,
	}
}

func (r *reader) textCheck(n *yaml.Node, fields map[string]*yaml.Node, message string) textCheck {
	check := textCheck{search: r.search(n, fields["pattern"], fields["literals"]), severity: finding.Medium, message: message}
	if severity := fields["severity"]; severity != nil {
		check.severity = r.severity(severity, severities)
	}
	check.paths = each(r.filledList(fields["paths"], "paths"), r.pathGlob)
	return check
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
