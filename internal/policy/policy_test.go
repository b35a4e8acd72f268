package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var today = time.Date(2027, 6, 30, 23, 59, 0, 0, time.FixedZone("west", -8*60*60))

func parse(t *testing.T, body string) *Policy {
	t.Helper()
	p, err := Parse("p.yaml", []byte("version: 1\n"+body))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWaivers(t *testing.T) {
	const fingerprint = "abcdefabcdefabcdefabcdef"
	local := finding.Target{Source: "./servers/shell/", Name: "shell-mcp"}
	for _, c := range []struct {
		narrowing string
		target    finding.Target
		waived    bool
	}{
		{"", local, true},
		{"path: 'src/**'", local, true},
		{"path: ./src/a/b.ts", local, true},
		{"path: 'src/*'", local, false},
		{"path: 'lib/**'", local, false},
		{"fingerprint: " + strings.ToUpper(fingerprint), local, true},
		{"fingerprint: " + strings.Repeat("0", 24), local, false},
		{"path: 'lib/**', fingerprint: " + fingerprint, local, false},
		{"expires: 2027-06-30", local, true},
		{"expires: 2027-06-29", local, false},
		{"target: 'shell-*'", local, true},
		{"target: ./servers/shell", local, true},
		{"target: 'servers/*'", local, true},
		{"target: other", local, false},
		{"target: 'npm:@acme/*'", finding.Target{Source: "npm:@acme/shell@1.0.0"}, true},
		{"target: 'https://git.example/acme/*'", finding.Target{Source: "https://git.example/acme/shell"}, true},
		{"target: 'https://git.example/acme/**'", finding.Target{Source: "https://git.example/acme/../other/shell"}, false},
		{"target: 'npm:shell'", finding.Target{Source: "other", Name: "npm:shell"}, false},
		{"target: ./shell", finding.Target{Source: "other", Name: "./shell"}, false},
		{"target: '{./a,./b}'", finding.Target{Source: "other", Name: "./b"}, false},
	} {
		r := finding.Report{Target: c.target, Findings: []finding.Finding{
			{Rule: "DROP-SITE", Severity: finding.High, Fingerprint: fingerprint, Evidence: []finding.Evidence{{Path: "src/a/b.ts"}, {Path: "lib/c.ts"}}},
		}}
		parse(t, "waivers: [{rule: DROP-SITE, reason: ours, "+c.narrowing+"}]").Apply(&r, today)
		if waived := r.Verdict() == finding.Vetted; waived != c.waived || len(r.Findings) != 1 {
			t.Errorf("%s on %v: waived is %t, want %t", c.narrowing, c.target, waived, c.waived)
		}
	}
}

func TestApplyRegradesAndSorts(t *testing.T) {
	p := parse(t, "rules: {NATIVE-BINARY: critical, DROP-SITE: off}\nwaivers: [{rule: ENV-EXFIL, reason: ours}]")
	r := finding.Report{
		Findings: []finding.Finding{
			{Rule: "ENV-EXFIL", Severity: finding.Critical}, {Rule: "PERSISTENCE", Severity: finding.High},
			{Rule: "DROP-SITE", Severity: finding.High}, {Rule: "NATIVE-BINARY", Severity: finding.Medium},
		},
		Parts: []finding.Report{{Findings: []finding.Finding{{Rule: "DROP-SITE"}}}},
	}
	p.Apply(&r, today)
	var got []string
	for _, f := range r.AllFindings() {
		got = append(got, fmt.Sprint(f.Rule, " ", f.Severity, " ", f.Waiver))
	}
	want := []string{"NATIVE-BINARY critical <nil>", "PERSISTENCE high <nil>", "ENV-EXFIL critical &{ours }", "DROP-SITE info <nil>"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExpired(t *testing.T) {
	p := parse(t, `waivers:
- {rule: DROP-SITE, reason: a}
- {rule: DROP-SITE, reason: b, expires: 2027-06-30}
- {rule: DROP-SITE, reason: c, expires: 2027-06-29}`)
	want := []string{"p.yaml:5: the waiver of DROP-SITE expired on 2027-06-29; renew or remove it"}
	if got := p.Expired(today); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNilIsEmpty(t *testing.T) {
	var (
		p *Policy
		b *Baseline
	)
	r := finding.Report{Findings: []finding.Finding{{Rule: "DROP-SITE"}}}
	p.Apply(&r, today)
	b.Apply(&r)
	if len(r.Findings) != 1 || p.Rules() != nil || p.Installers() != nil || p.Expired(today) != nil {
		t.Errorf("nil did something: %v", r)
	}
}

func TestTextRules(t *testing.T) {
	files := []*fact.File{
		{Path: "a.md", Text: "İ\xff Corp.Example SEC-1\nSEC-22"}, {Path: "logo.png"}, {Path: "src/b.js", Text: "corp.example corpXexample"},
	}
	for keys, want := range map[string]string{
		"literals: [corp.EXAMPLE]":                    "a.md:Corp.Example src/b.js:corp.example",
		"literals: [corp.example], paths: ['src/**']": "src/b.js:corp.example",
		`pattern: 'SEC-\d+'`:                          "a.md:SEC-1 a.md:SEC-22",
		`pattern: '^SEC-\d+'`:                         "a.md:SEC-22",
		"pattern: sec":                                "",
	} {
		if got := found(t, "text_rules: [{id: acme, title: Acme, "+keys+"}]", files...); got != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	if off := parse(t, "rules: {acme: off}\ntext_rules: [{id: acme, title: Acme, pattern: a}]").Rules(); len(off) > 0 {
		t.Errorf("a rule that is off would run: %v", off)
	}
}
