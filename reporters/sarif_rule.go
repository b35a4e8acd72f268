package reporters

import (
	"cmp"
	"fmt"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// sarifGrades puts each grade in the middle of GitHub's band of the same name.
var sarifGrades = [...]struct{ level, problem, security string }{
	finding.Info:     {"note", "recommendation", "0.0"},
	finding.Low:      {"note", "recommendation", "2.0"},
	finding.Medium:   {"warning", "warning", "5.5"},
	finding.High:     {"error", "error", "8.0"},
	finding.Critical: {"error", "error", "9.5"},
}

// sarifRuleID always holds the grade: GitHub keeps one severity for a rule, and
// an ID that depended on what else fired would close and reopen alerts.
func sarifRuleID(f finding.Finding) string { return escape(f.Rule) + "/" + f.Severity.String() }

// sarifRule leaves no text empty, even with no doc: GitHub takes that as missing.
func sarifRule(f finding.Finding, doc finding.RuleDoc) *sarif.ReportingDescriptor {
	var (
		name  = escape(f.Rule)
		title = cmp.Or(doc.Title, name)
		about = cmp.Or(doc.Doc, title)
		grade = sarifGrades[f.Severity]
		help  = about
	)
	if doc.Risk != "" {
		help += "\n\nRisk: " + doc.Risk
	}
	if doc.Fix != "" {
		help += "\n\nFix: " + doc.Fix
	}
	return sarif.NewRule(sarifRuleID(f)).
		WithName(name).
		WithShortDescription(sarifDescription(title)).
		WithFullDescription(sarifDescription(about)).
		WithHelp(sarif.NewMultiformatMessageString(help)).
		WithDefaultConfiguration(&sarif.ReportingConfiguration{Level: grade.level}).
		WithProperties(sarif.Properties{
			"tags":              sarifTags(f.Category, doc),
			"precision":         escape(string(cmp.Or(f.Confidence, finding.Likely))),
			"problem.severity":  grade.problem,
			"security-severity": grade.security,
		})
}

func sarifDescription(s string) *sarif.MultiformatMessageString {
	return sarif.NewMultiformatMessageString(text.Clip(text.Squeeze(s), maxDescription-1))
}

func sarifTags(category finding.Category, doc finding.RuleDoc) []string {
	tags := []string{"security", escape(string(category))}
	if doc.CWE != 0 {
		tags = append(tags, fmt.Sprintf("external/cwe/cwe-%d", doc.CWE))
	}
	for _, entry := range doc.OWASP {
		tags = append(tags, "external/owasp/"+entry)
	}
	return first(tags, maxTags)
}
