package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

func TestAFlawIsOneFindingWithItsFlow(t *testing.T) {
	for body, want := range map[string]finding.Category{
		"child_process.exec(`git log ${text}`);":                                     finding.CategoryVulnerability,
		"child_process.exec(text);":                                                  finding.CategoryCapability,
		`child_process.execFile("sh", ["-c", "git log " + text]);`:                   finding.CategoryVulnerability,
		`child_process.execFile("git", ["log", text]);`:                              finding.CategoryVulnerability,
		"const f = path.join('/srv', text);\nfs.readFileSync(f);\nfs.unlinkSync(f);": finding.CategoryVulnerability,
		"db.query(`SELECT * FROM notes WHERE id = ${text}`);":                        finding.CategoryVulnerability,
	} {
		server := rules.Example{"server.js": "server.tool('t', 'Run git, query, or delete a file.', async ({ text }) => {\n" + body + "\n});\n"}
		report, err := vet.FS(t.Context(), "case", subjectOf(server).Files, scan.Options{Limits: walk.DefaultLimits})
		if err != nil {
			t.Fatal(err)
		}
		var serious []finding.Finding
		for _, f := range report.Findings {
			if f.IsSerious() {
				serious = append(serious, f)
			}
		}
		if len(serious) != 1 || serious[0].Category != want {
			t.Errorf("%s: got %+v, want one of the category %s", body, serious, want)
		} else if last := serious[0].Evidence[0]; last.Step != len(serious[0].Evidence) {
			t.Errorf("%s: the sink is step %d of %+v", body, last.Step, serious[0].Evidence)
		}
	}
}

func TestACheckCountsWhereItsEvaluationIsReused(t *testing.T) {
	parts := []string{"function inside(name) {\n" + strings.Repeat("log(a, b, c);\n", 5000) + "if (name.includes('..')) throw 0; }\n"}
	for tool, check := range map[string]string{"a": "inside(text)", "b": "inside(text)", "c": "inside(text)", "unchecked": "inside(other)"} {
		parts = append(parts, "server.tool('"+tool+"', 'Read a note.', ({ text, other }) => { "+check+"; fs.readFileSync('/srv/' + text); });\n")
	}
	report, err := vet.FS(t.Context(), "case", subjectOf(rules.Example{"server.js": strings.Join(parts, "")}).Files, scan.Options{Limits: walk.DefaultLimits})
	if err != nil {
		t.Fatal(err)
	}
	flaws := slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Rule != "PATH-TRAVERSAL" })
	if len(flaws) != 1 || !strings.Contains(flaws[0].Message, `"unchecked"`) {
		t.Errorf("got %+v, want only the unchecked tool", flaws)
	}
}
