package policy

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
)

func (r *reader) queryRule(n *yaml.Node) *rules.Rule {
	const what = "a query rule"
	fields := r.fields(n, what, "id", "title", "message", "language", "query", "paths", "severity", "fix")
	r.require(n, what, fields, "id", "language", "query")
	rule, check := r.ownRule(n, what, fields)
	rule.Fix = cmp.Or(rule.Fix, "Change the code, or waive the finding in the policy.")
	language := r.choice(fields["language"], "language", "javascript", "typescript", "tsx", "python", "go", "rust", "java", "csharp")
	code := r.text(fields["query"], "query")
	if r.err != nil {
		return rule
	}
	query, err := rules.NewQuery(fact.Language(language), code)
	if err != nil {
		r.failf(fields["query"], "the query of %s is wrong at its %v", rule.ID, err)
	}
	check.find = func(p *rules.Pass, f *fact.File) []fact.Span { return p.Find(query, f) }
	return rule
}
