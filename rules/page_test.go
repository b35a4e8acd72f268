package rules_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/rules"
)

var update = flag.Bool("update", false, "rewrite the rules page")

const pageOpening = `# Rules

<!-- Generated from the rules by: go test ./rules -update -->

Each rule has a usual grade, which [its context](verdicts.md#grading-by-context) can lower.
` + "`vetgate explain RULE`" + ` also shows a target that the rule reports and a near miss that it does not.
The OWASP entries are from the MCP Top 10 (MCP), the Agentic Skills Top 10 (AST) and the Top 10 for LLM Applications (LLM).

| Rule | Grade | Category | Reports that |
|---|---|---|---|
`

func rulesPage() string {
	var index, sections strings.Builder
	for _, r := range rules.All() {
		fmt.Fprintf(&index, "| [%s](#%s) | %s | %s | %s |\n", r.ID, strings.ToLower(r.ID), r.Severity, r.Category, r.Title)
		labels := append([]string{r.Severity.String(), fmt.Sprintf("[CWE-%d](https://cwe.mitre.org/data/definitions/%[1]d.html)", r.CWE)}, r.OWASP...)
		fmt.Fprintf(&sections, "\n## %s\n\n**%s.** %s\n\n%s\n\n**Risk.** %s\n\n**What to do.** %s\n",
			r.ID, r.Title, strings.Join(labels, " · "), asMarkdown(r.Doc), asMarkdown(r.Risk), asMarkdown(r.Next))
		if r.Fix != r.Next {
			fmt.Fprintf(&sections, "\n**For the author.** %s\n", asMarkdown(r.Fix))
		}
	}
	return pageOpening + index.String() + sections.String()
}

var asMarkdown = strings.NewReplacer("*", `\*`, "<", `\<`, "_", `\_`).Replace

func TestRulesPageIsCurrent(t *testing.T) {
	const path = "../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(rulesPage()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, _ := os.ReadFile(path); string(page) != rulesPage() {
		t.Error("docs/rules.md is stale; run: go test ./rules -update")
	}
}
