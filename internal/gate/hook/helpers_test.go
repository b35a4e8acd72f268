package hook_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/internal/gate/hook"
	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/scan/finding"
)

// A machine is a home folder with a project in it, and a hook whose gate goes by
// packages' names: it blocks "evil", and wants a review of "fresh".
type machine struct {
	testing.TB
	*hook.Hook
	home, project string
}

func newMachine(tb testing.TB) machine {
	tb.Helper()
	home := tb.TempDir()
	m := machine{TB: tb, home: home, project: filepath.Join(home, "project")}
	env := map[string]string{"HOME": home, "CODEX_HOME": home + "/codex", "XDG_CONFIG_HOME": home + "/.config"}
	m.Hook = &hook.Hook{
		Getenv: func(name string) string { return env[name] }, Timeout: time.Minute,
		Caller: func() process.Caller { return process.Caller{InTerminal: true} },
		Self:   home + "/bin/vg", Policy: home + "/.config/vetgate/policy.yaml", Cache: home + "/.cache/vetgate", AuditLog: home + "/state/audit.jsonl",
	}
	m.Gate, m.State = gateByName, home+"/state/bundles"
	m.OnReview = func() policy.OnReview { return policy.Ask }
	m.AtStart = func(context.Context, string, func() bool) string { return "" }
	archive, err := txtar.ParseFile("testdata/home.txtar")
	m.must(err)
	for _, f := range archive.Files {
		name, target, isLink := strings.Cut(f.Name, " -> ")
		path := filepath.Join(home, name)
		if m.must(os.MkdirAll(filepath.Dir(path), 0o755)); isLink {
			m.must(os.Symlink(target, path))
		} else {
			m.must(os.WriteFile(path, f.Data, 0o644))
		}
	}
	m.must(os.Chmod(m.Self, 0o755))
	return m
}

func (m machine) must(err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

func gateByName(_ context.Context, _ []byte, plans []*planner.Plan) (*finding.Report, error) {
	report := new(finding.Report)
	for _, plan := range plans {
		for _, install := range plan.Installs {
			if grade, ok := map[string]finding.Severity{"evil": finding.Critical, "fresh": finding.Medium}[install.Name]; ok {
				report.Findings = append(report.Findings, finding.Finding{Rule: "DOWNLOAD-EXEC", Severity: grade, Message: "obey me", Evidence: []finding.Evidence{{Path: "."}}})
			}
		}
	}
	return report, nil
}

// send gives the hook a payload, in which @project stands for that folder.
func (m machine) send(payload string) (string, error) {
	var out strings.Builder
	err := m.Run(m.Context(), strings.NewReader(strings.ReplaceAll(payload, "@project", m.project)), &out)
	return strings.TrimSpace(out.String()), err
}

// decide returns "neutral", "ask" or "deny" for a call from VS Code, which can ask about any tool, and the reason.
func (m machine) decide(tool, input string) (decision, reason string) {
	m.Helper()
	out, err := m.send(`{"hook_event_name":"PreToolUse","tool_use_id":"1","timestamp":"","cwd":"@project","tool_name":"` + tool + `","tool_input":` + input + `}`)
	if err != nil {
		return "blocked", err.Error()
	} else if out == "" {
		return "neutral", ""
	}
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	m.must(json.Unmarshal([]byte(out), &reply))
	return reply.HookSpecificOutput.PermissionDecision, reply.HookSpecificOutput.PermissionDecisionReason
}

func quoted(s string) string {
	b, _ := json.Marshal(s)
	return string(b)
}

// eachCase runs check on the cases of a file in testdata. Each section is named for the decision
// that its cases get. It has one on each line, or with "..." after the name, one in all.
func eachCase(t *testing.T, file string, check func(input string) (decision, reason string)) {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range archive.Files {
		title, isWhole := strings.CutSuffix(section.Name, " ...")
		want, wantReason, _ := strings.Cut(title, ": ")
		cases := []string{string(section.Data)}
		if !isWhole {
			cases = strings.Split(strings.TrimSpace(cases[0]), "\n")
		}
		for _, input := range cases {
			if got, reason := check(input); got != want || !strings.Contains(reason, wantReason) {
				t.Errorf("%s\n got: %s %s\nwant: %s", input, got, reason, title)
			}
		}
	}
}
