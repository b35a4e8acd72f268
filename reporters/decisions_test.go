package reporters

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/finding"
)

func decidable(source string, grade finding.Severity) *finding.Report {
	r := submission(0, grade)
	r.Target.Source, r.Target.Digest = source, "sha256:ab"
	return r
}

func TestTheTerminalEndsWithWhatToDoAndTheVerdict(t *testing.T) {
	for grade, want := range map[finding.Severity]struct {
		reject, waive bool
		end           string
	}{
		finding.Low:      {false, false, "VETTED  a · "},
		finding.High:     {true, true, "REVIEW  a · "},
		finding.Critical: {true, false, "DO-NOT-INSTALL  a · "},
	} {
		out := render(t, Terminal, Options{}, decidable("a", grade))
		lines := strings.Split(strings.TrimSpace(out), "\n")
		if strings.Contains(out, "vetgate reject a ") != want.reject || strings.Contains(out, "vetgate waive a ") != want.waive ||
			!strings.HasPrefix(lines[len(lines)-1], want.end) || !IsReport([]byte(out)) {
			t.Errorf("%s:\n%s", grade, out)
		}
	}
}

func TestTheTerminalSpeaksToTheInstaller(t *testing.T) {
	r := decidable("a", finding.High)
	r.Findings[0].Risk, r.Findings[0].Next, r.Findings[0].Fix = "You could lose files.", "Go on only with a backup.", "Delete less."
	out := render(t, Terminal, Options{}, r)
	if mustContain(t, out, "Risk  You could lose files.", "Next  Go on only with a backup."); strings.Contains(out, "Delete less.") {
		t.Errorf("advice for the author:\n%s", out)
	}
	mustContain(t, render(t, Markdown, Options{}, r), "You could lose files.", "Delete less.")

	r.Findings = append(r.Findings, finding.Finding{Rule: "WORSE", Severity: finding.Critical})
	if out := render(t, Terminal, Options{}, r); strings.Contains(out, "Go on only") {
		t.Errorf("advice against the verdict:\n%s", out)
	}
}

func TestDecisions(t *testing.T) {
	opts := Options{Decidable: true, DecisionFlags: []string{"--policy", "my policy.yaml"}}
	for source, want := range map[string]string{
		"./skills/a":  "vetgate waive ./skills/a --reason WHY --policy 'my policy.yaml'",
		"--help":      "vetgate waive --reason WHY --policy 'my policy.yaml' -- --help",
		"-":           "",
		"a\nrm -rf b": "",
	} {
		if got := decisionsOn(decidable(source, finding.High), opts, false).Waive; got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
	for name, change := range map[string]func(*finding.Report){
		"unread":    func(r *finding.Report) { r.Target.Digest = "" },
		"a command": func(r *finding.Report) { r.Target.Kind = "command" },
		"rejected":  func(r *finding.Report) { r.Findings[0].Rule = "REJECTED" },
	} {
		r := decidable("a", finding.High)
		if change(r); decisionsOn(r, opts, false) != (decisions{}) {
			t.Errorf("%s: a command is offered", name)
		}
	}
}

func TestShellWord(t *testing.T) {
	for s, want := range map[string]string{
		"npm:@a/b@1.0": `npm:@a/b@1.0`,
		"":             `''`,
		"~/*":          `'~/*'`,
		"a#b:$(c)":     `'a#b:$(c)'`,
		"it's":         `'it'"'"'s'`,
		`a\';b\`:       `'a'"\\'"';b'"\\"''`,
		`C:\skills`:    `'C:\skills'`,
		"a’;b":         `'a'"’"';b'`,
	} {
		if got := shellWord(s); got != want {
			t.Errorf("%q: got %s, want %s", s, got, want)
		}
	}
}
