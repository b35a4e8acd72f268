package reporters

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/vetgate/vetgate/scan/finding"
)

func sarifRun(t *testing.T, opts Options, findings ...finding.Finding) *sarif.Run {
	t.Helper()
	report := &finding.Report{Target: finding.Target{Source: "."}, Findings: findings}
	return decode[sarif.Report](t, render(t, SARIF, opts, report)).Runs[0]
}

func TestCleanSARIFHasEmptyArrays(t *testing.T) {
	for _, out := range []string{render(t, SARIF, Options{}), render(t, SARIF, Options{}, &finding.Report{})} {
		mustContain(t, out, `"results": []`, `"rules": []`)
		if strings.Contains(out, "null") {
			t.Errorf("null in:\n%s", out)
		}
	}
}

func TestSARIFHasARuleForEachGrade(t *testing.T) {
	findings := []finding.Finding{{Rule: "R"}, {Rule: "R", Severity: finding.High}, {Rule: "R", Severity: finding.Critical}}
	for verbose, want := range map[bool][]string{false: {"R/critical", "R/high"}, true: {"R/critical", "R/high", "R/info"}} {
		run := sarifRun(t, Options{Verbose: verbose}, findings...)
		var got []string
		for _, result := range run.Results {
			got = append(got, run.Tool.Driver.Rules[*result.RuleIndex].ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("verbose %t: got %v, want %v", verbose, got, want)
		}
	}
}

func TestSARIFMessagesHoldOnlyOurLinks(t *testing.T) {
	run := sarifRun(t, Options{}, finding.Finding{
		Severity: finding.High,
		Message:  `[a](https://x.invalid) \[b\](1) {0}`,
		Evidence: []finding.Evidence{{Path: "a"}, {Path: "b", Label: `c](2) \`}},
	})
	want := `\[a\]\(https://x.invalid) \\\[b\\\]\(1) {{0}}. See also: [c\]\(2) \\](1).`
	if got := *run.Results[0].Message.Text; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSARIFLocations(t *testing.T) {
	inArchive := func(string, string) string { return "dist/skill.zip" }
	for _, c := range []struct {
		path   string
		locate func(source, path string) string
		uri    string
		line   int
	}{
		{"src/a b#?%é.ts", nil, "src/a%20b%23%3F%25%C3%A9.ts", 7},
		{"https:x/\x1b\xff", nil, "https%3Ax/%1B%FF", 7},
		{"a.zip!/x.js", nil, "a.zip", 1},
		{"SKILL.md", inArchive, "dist/skill.zip", 1},
	} {
		f := finding.Finding{Severity: finding.High, Evidence: []finding.Evidence{{Path: c.path, Line: 7}}}
		got := sarifRun(t, Options{Locate: c.locate}, f).Results[0].Locations[0].PhysicalLocation
		if uri, line := *got.ArtifactLocation.URI, *got.Region.StartLine; uri != c.uri || line != c.line {
			t.Errorf("%q: got %s:%d, want %s:%d", c.path, uri, line, c.uri, c.line)
		}
	}
}

func TestSARIFKeepsTheWorstResults(t *testing.T) {
	flood := slices.Repeat([]finding.Finding{{Rule: "MILD", Severity: finding.Low}}, maxResults)
	run := sarifRun(t, Options{}, append(flood, finding.Finding{Rule: "BAD", Severity: finding.Critical})...)
	if n, first := len(run.Results), *run.Results[0].RuleID; n != maxResults || first != "BAD/critical" {
		t.Errorf("got %d results from %s", n, first)
	}
	if got := run.Properties["resultsOmitted"]; got != 1.0 {
		t.Errorf("got %v omitted, want 1", got)
	}
}

func TestSARIFFitsTheUpload(t *testing.T) {
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, maxGzippedBytes/3)
	findings := make([]finding.Finding, 4)
	for i := range findings {
		_, _ = random.Read(noise)
		findings[i] = finding.Finding{Severity: finding.Low, Message: base64.StdEncoding.EncodeToString(noise)}
	}
	if got := len(sarifRun(t, Options{}, findings...).Results); got != 2 {
		t.Errorf("got %d results, want 2", got)
	}
}

func TestSARIFKeepsBothEndsOfALongFlow(t *testing.T) {
	f := finding.Finding{Severity: finding.High}
	for step := 2 * maxFlowSteps; step > 0; step-- {
		f.Evidence = append(f.Evidence, finding.Evidence{Path: "a", Line: step, Step: step})
	}
	result := sarifRun(t, Options{}, f).Results[0]
	steps := result.CodeFlows[0].ThreadFlows[0].Locations
	line := func(i int) int { return *steps[i].Location.PhysicalLocation.Region.StartLine }
	got := []int{len(steps), line(0), line(len(steps) - 1), len(result.RelatedLocations)}
	if want := []int{maxFlowSteps, 1, 2 * maxFlowSteps, maxRelatedLocations}; !slices.Equal(got, want) {
		t.Errorf("steps, first line, last line, related: got %v, want %v", got, want)
	}
}

func TestSARIFLeavesOutWaivedFindings(t *testing.T) {
	run := sarifRun(t, Options{Verbose: true}, finding.Finding{Severity: finding.Critical, Waiver: &finding.Waiver{Reason: "ours"}})
	if len(run.Results)+len(run.Tool.Driver.Rules) > 0 {
		t.Errorf("got %d results and %d rules", len(run.Results), len(run.Tool.Driver.Rules))
	}
}

func TestSARIFLocatesWhatIsNotInTheRepository(t *testing.T) {
	findings := []finding.Finding{{Severity: finding.High, Evidence: []finding.Evidence{{Path: "dist/index.js", Line: 7}}}}
	dependencies := []finding.Dependency{
		{Ecosystem: "npm", Name: "@acme/notes", Version: "1.0.0", Path: "package.json", Line: 2},
		{Ecosystem: "npm", Name: "@acme/notes", Version: "latest", Launched: true, Path: ".mcp.json", Line: 4},
		{Ecosystem: "npm", Name: "@acme/notes", Version: "2.0.0", Launched: true, Path: ".mcp.json", Line: 9},
		{Ecosystem: "pypi", Name: "Mail_Kit", Launched: true, Path: ".mcp.json", Line: 14},
		{Ecosystem: "remote", Name: "https://git.example/a.git", Launched: true, Path: ".mcp.json", Line: 19},
	}
	for source, want := range map[string]string{
		"npm:@acme/notes@1.0.0":     "app/.mcp.json:4",
		"npm:@acme/notes@2.0.0":     "app/.mcp.json:9",
		"pypi:mail-kit==2.1":        "app/.mcp.json:14",
		"https://git.example/a.git": "app/.mcp.json:19",
		"npm:@acme/notes-x@1.0.0":   "dist/index.js:7",
	} {
		report := &finding.Report{
			Target:    finding.Target{Source: "app"},
			Inventory: finding.Inventory{Dependencies: dependencies},
			Parts:     []finding.Report{{Target: finding.Target{Source: source, Name: "Mail_Kit"}, Findings: findings}},
		}
		result := decode[sarif.Report](t, render(t, SARIF, Options{}, report)).Runs[0].Results[0]
		at := result.Locations[0].PhysicalLocation
		if got := fmt.Sprintf("%s:%d", *at.ArtifactLocation.URI, *at.Region.StartLine); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
		file := source + "/dist/index.js"
		if strings.HasPrefix(source, "https:") {
			file = "dist/index.js of " + source
		}
		mustContain(t, *result.Message.Text, "It is in "+file+", line 7.")
	}
}
