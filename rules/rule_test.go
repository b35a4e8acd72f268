package rules_test

import (
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

func subjectOf(example rules.Example) vet.Subject {
	files := fstest.MapFS{}
	for path, text := range example {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return vet.Subject{Files: files}
}

// worst scans an example, and returns the worst grade that the rule gives it.
func worst(t *testing.T, rule *rules.Rule, example rules.Example) (grade finding.Severity, reported bool) {
	t.Helper()
	vetter := vet.Vetter{Options: scan.Options{Limits: walk.DefaultLimits}}
	report, err := vetter.Vet(t.Context(), subjectOf(example))
	if rule.Before != nil {
		report, err = vetter.Diff(t.Context(), subjectOf(rule.Before), subjectOf(example))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		if f.Rule == rule.ID {
			grade, reported = max(grade, f.Severity), true
		}
	}
	return grade, reported
}

func TestEachRuleReportsItsHitAndNotItsMiss(t *testing.T) {
	for _, rule := range rules.All() {
		if rule.Stage != rules.OnFiles {
			continue // the package that gathers its facts runs its examples
		}
		t.Run(rule.ID, func(t *testing.T) {
			if grade, reported := worst(t, rule, rule.Hit); !reported {
				t.Error("hit: not reported; does scan/behaviour make this act with this asset?")
			} else if grade != rule.Severity {
				t.Errorf("hit: reported as %s, want %s", grade, rule.Severity)
			}
			if grade, reported := worst(t, rule, rule.Miss); reported && (grade >= finding.Medium || rule.Severity < finding.Medium) {
				t.Errorf("miss: reported as %s", grade)
			}
		})
	}
}

func TestEachRuleIsDocumented(t *testing.T) {
	id := regexp.MustCompile(`^[A-Z]+(-[A-Z]+)*$`)
	owasp := regexp.MustCompile(`^(MCP(0[1-9]|10):2025|AST(0[1-9]|10)|LLM(0[1-9]|10):2026)$`)
	seen := map[string]bool{}
	for _, rule := range rules.All() {
		if !id.MatchString(rule.ID) || seen[rule.ID] {
			t.Errorf("%q is malformed or repeated", rule.ID)
		}
		seen[rule.ID] = true
		if rule.Title == "" || rule.Doc == "" || rule.Risk == "" || rule.Next == "" || rule.Category == "" || rule.CWE == 0 || len(rule.Hit) == 0 || len(rule.Miss) == 0 {
			t.Errorf("%s lacks a title, doc, risk, next step, category, CWE, hit or miss", rule.ID)
		}
		for _, entry := range rule.OWASP {
			if !owasp.MatchString(entry) {
				t.Errorf("%s names %q, which is in none of OWASP's lists", rule.ID, entry)
			}
		}
	}
}
