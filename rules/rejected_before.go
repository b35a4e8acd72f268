package rules

import (
	"maps"
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       RejectedBefore,
	Title:    "The policy rejects another version from this source",
	Category: finding.CategoryPolicy,
	Severity: high,
	Stage:    OnInstall,
	Gates:    anyCommand,
	Approval: Excludes,
	CWE:      829,
	OWASP:    []string{"MCP09:2025", "AST09"},
	Doc: `
Someone ran vetgate reject on other files from the same folder, repository or package, at any
version. A small change need not have removed the reason. vetgate waive accepts the copy that you
have read, and the next change is reported again. No baseline hides this rule.`,
	Risk:  "What got the other version rejected may still be there.",
	Next:  "Check whether that reason still holds. If not, waive this copy, or remove the entry under rejections in the policy.",
	Hit:   afterRejecting("npm:notes-mcp@1.4.1"),
	Miss:  afterRejecting("npm:other-mcp@1.4.1"),
	Check: checkRejectedBefore,
})

// RejectedBefore is the ID of the rule that recalls a refusal when the files have changed.
const RejectedBefore = "REJECTED-BEFORE"

func afterRejecting(source string) Example {
	const contents = "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
	return published(`return "notes";`).with("policy.yaml", "version: 1\nrejections:\n  - target: "+source+"\n    contents: "+contents+"\n    reason: Spam")
}

func checkRejectedBefore(p *Pass) {
	if len(p.Refusals) == 0 || p.Rejections[p.Integrity] != "" {
		return
	}
	sums := p.sums()
	for _, place := range slices.Sorted(maps.Keys(p.Refusals)) {
		contents, what := contentsOf(sums[place]), says("this")
		if p.Rejections[contents] != "" || place != "." && contents == "" {
			continue
		}
		if place != "." {
			what = says("what it holds at %s", brief(place))
		}
		message := says("Your policy rejects another version of %s: %s", what, Phrase(p.Refusals[place]))
		p.Report(high, message.onlyFor(contents), at(fact.WholeTarget, ""))
	}
}
