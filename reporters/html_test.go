package reporters

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/finding"
)

func TestHTMLTextStaysText(t *testing.T) {
	const markup = `"'></code></pre></title><script>document.title=1</script><img src=//x.invalid><!--`
	tags := func(text string) []string {
		page := render(t, HTML, Options{Each: true}, poisonedReport(text))
		return htmlTag.FindAllString(regexp.MustCompile(` title="[^"<>]*"`).ReplaceAllString(page, ""), -1)
	}
	if !slices.Equal(tags(markup), tags("plain")) {
		t.Error("the target's text changed a tag")
	}
}

func TestHTMLPolicyAllowsOnlyItsOwnStyleAndScript(t *testing.T) {
	page := render(t, HTML, Options{})
	between := func(pattern string) string { return regexp.MustCompile(pattern).FindStringSubmatch(page)[1] }
	mustContain(t, html.UnescapeString(between(`Policy" content="(.*?)"`)), "default-src 'none';",
		"style-src "+cspHash(between(`(?s)<style>(.*)</style>`))+";",
		"script-src "+cspHash(between(`(?s)<script>(.*)</script>`))+";")
}

func TestHTMLSaysWhatACardLeavesOut(t *testing.T) {
	report := submission(0, finding.Low)
	report.Findings = append(slices.Repeat(report.Findings, cardItems), finding.Finding{Rule: "WORST", Severity: finding.High})
	if page := render(t, HTML, Options{}, report); !strings.Contains(page, "Left out: 1 finding.") || !strings.Contains(page, "WORST") {
		t.Error("want the worst finding, and a note of the cut")
	}
}

func TestHTMLSetsACommandBesideItsSuggestion(t *testing.T) {
	part := submission(0, finding.Critical)
	part.Inventory.Scripts = []finding.Item{{Name: "postinstall", Description: "node <setup>"}}
	part.Findings[0].Evidence = []finding.Evidence{{ID: "EV-1", Path: "record.json", Source: "registry.example", Retrieved: "2026-12-01T09:00:00Z"}}
	report := &finding.Report{Target: finding.Target{Source: "npx <notes>", Kind: "command"}, Parts: []finding.Report{*part}, Suggestion: "npx <notes>@1.0.0"}
	off, on, _ := strings.Cut(render(t, HTML, Options{}, report), "With the gate on")
	mustContain(t, off, "<pre>npx &lt;notes&gt;</pre>", "<pre>node &lt;setup&gt;</pre>")
	mustContain(t, on, "It is stopped", `<ul class="reasons"><li class="critical">`, "npx &lt;notes&gt;@1.0.0", "from registry.example", "2026-12-01")
}

func TestHTMLSaysWhoseWordsAdviceIs(t *testing.T) {
	mustContain(t, render(t, HTML, Options{}, advised(t, "<b>Safe")), html.EscapeString(explanationTitle), html.EscapeString(closerLookTitle),
		foundTitle, searchTitle, "&lt;b&gt;Safe", "cost 0.00032")
}

func TestHTMLListsTheUndecidedFirst(t *testing.T) {
	refused, waived := submission(1, finding.Critical), submission(2, finding.High)
	refused.Findings[0].Rule, waived.Findings[0].Waiver = "REJECTED", &finding.Waiver{Reason: "Ours"}
	page := render(t, HTML, Options{Each: true}, submission(0, finding.Low), waived, refused, submission(3, finding.Medium))
	got := regexp.MustCompile(`data-decision="\w*"`).FindAllString(page, -1)
	if want := `data-decision="undecided" data-decision="rejected" data-decision="waived" data-decision=""`; strings.Join(got, " ") != want || strings.Contains(page, "score") {
		t.Errorf("got %s, or a score", got)
	}
	mustContain(t, page, "1 undecided", `<select id="decision"`)
}

func TestACardListsTheRepeatsOfAFinding(t *testing.T) {
	f := finding.Finding{Severity: finding.High, Evidence: []finding.Evidence{{Path: "a.js", Line: 1, Column: 1}}}
	for line := range cardEvidence + 2 {
		f.Also = append(f.Also, finding.Place{Path: "b.js", Line: line + 1})
	}
	mustContain(t, render(t, HTML, Options{}, &finding.Report{Findings: []finding.Finding{f}}), "a.js:1:1", "b.js:10:1", "and 2 more places")
}
