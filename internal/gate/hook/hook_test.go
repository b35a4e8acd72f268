package hook_test

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/finding"
)

func TestCommands(t *testing.T) {
	m := newMachine(t)
	eachCase(t, "commands.txtar", func(command string) (string, string) { return m.decide("Bash", `{"command":`+quoted(command)+`}`) })
}

func TestWrites(t *testing.T) {
	m := newMachine(t)
	eachCase(t, "writes.txtar", func(call string) (string, string) {
		tool, input, _ := strings.Cut(call, " ")
		return m.decide(tool, input)
	})
}

func TestInstallingAgainMayNotDropThePolicy(t *testing.T) {
	m := newMachine(t)
	m.must(os.WriteFile(m.project+"/.cursor/hooks.json", []byte(`{"hooks": {"preToolUse": [{"command": "vetgate hook --policy /team.yaml"}]}}`), 0o644))
	if got, reason := m.decide("Bash", `{"command": "vetgate hook install cursor --project"}`); got != "ask" {
		t.Errorf("got %s %s", got, reason)
	}
}

// The answers, with ACTION for the decision and "" for the reason.
const (
	flat   = `"permissionDecision":"ACTION","permissionDecisionReason":""`
	nested = `"hookSpecificOutput":{"hookEventName":"PreToolUse",` + flat + `}`
	cursor = `"permission":"ACTION","user_message":"","agent_message":""`
	gemini = `"decision":"ACTION","reason":"","systemMessage":""`
)

const claudeCall = `{"session_id":"s","transcript_path":"t","cwd":"@project","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"COMMAND"}}`

var dialects = []struct{ client, payload, answer, onReview string }{
	{"claude", claudeCall, nested, "ask"},
	{"claude", `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"COMMAND"}}`, flat + "," + nested, "ask"},
	{"codex", strings.Replace(claudeCall, "{", `{"turn_id":"1","model":"m",`, 1), nested, "deny"},
	{"cursor", "\ufeff" + `{"hook_event_name":"beforeShellExecution","cursor_version":"2","command":"COMMAND","cwd":"","workspace_roots":["@project"]}` + "\r\n", cursor, "ask"},
	{"cursor", `{"hook_event_name":"preToolUse","model":"m","tool_name":"Shell","tool_input":{"command":"COMMAND","working_directory":"@project"}}`, cursor, "deny"},
	{"cursor", strings.Replace(claudeCall, "{", `{"cursor_version":"2",`, 1), cursor, "deny"},
	{"gemini", `{"hook_event_name":"BeforeTool","timestamp":"t","tool_name":"run_shell_command","tool_input":{"command":"COMMAND"}}`, gemini, "ask"},
	{"copilot", `{"sessionId":"s","timestamp":1,"toolName":"bash","toolArgs":{"command":"COMMAND"}}`, flat, "ask"},
	{"copilot", `{"toolName":"powershell","toolArgs":"{\"command\":\"COMMAND\"}"}`, flat, "ask"},
	{"copilot", `{"hook_event_name":"PreToolUse","timestamp":"t","tool_name":"Bash","tool_input":{"command":"COMMAND"}}`, flat + "," + nested, "ask"},
	{"vscode", `{"hook_event_name":"PreToolUse","tool_name":"run_in_terminal","tool_input":{"command":"COMMAND"}}`, flat + "," + nested, "ask"},
}

func TestEachClientIsAnsweredInItsDialect(t *testing.T) {
	m, reason := newMachine(t), regexp.MustCompile(`"vetgate: [^"]+"`)
	for _, d := range dialects {
		var neutral string
		if d.client == "cursor" {
			neutral = `{"permission":"allow"}`
		}
		answer := func(action string) string { return "{" + strings.ReplaceAll(d.answer, "ACTION", action) + "}" }
		for command, want := range map[string]string{
			"ls": neutral, "npm i old": neutral, "npm i fresh": answer(d.onReview), "vetgate pin": answer(d.onReview), "npm i evil": answer("deny"),
		} {
			out, err := m.send(strings.Replace(d.payload, "COMMAND", command, 1))
			if got := reason.ReplaceAllString(out, `""`); err != nil || got != want || strings.Contains(out, "obey me") {
				t.Errorf("%s, %s:\n got: %s %v\nwant: %s", d.payload, command, out, err, want)
			}
			if log := m.log(); log[len(log)-1].Client != d.client {
				t.Errorf("%s was taken for %s", d.payload, log[len(log)-1].Client)
			}
		}
	}
}

func TestWhatInstallsNothingNeverReachesTheGate(t *testing.T) {
	m := newMachine(t)
	m.Gate = nil
	for payload, want := range map[string]string{
		claudeCall: "",
		`{"hook_event_name":"PreToolUse","tool_name":"mcp__notes__add","tool_input":{"command":"npx evil"}}`: "",
		`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"npx evil"}}`:           "",
		`{"hook_event_name":"SessionStart"}`: "",
		`{"hook_event_name":"beforeMCPExecution","tool_name":"create","tool_input":"{}","command":"npx fresh"}`: `{"permission":"allow"}`,
	} {
		if out, err := m.send(payload); out != want || err != nil {
			t.Errorf("%s: got %q, %v", payload, out, err)
		}
	}
}

func TestAMalformedPayloadIsBlocked(t *testing.T) {
	m := newMachine(t)
	for payload, want := range map[string]string{
		" \n":                      "no payload",
		"npm i evil":               "not one JSON object",
		"[]":                       "not one JSON object",
		claudeCall[:50]:            "not one JSON object",
		claudeCall + claudeCall:    "not one JSON object",
		strings.Repeat("[", 1<<20): "not one JSON object",
		strings.Repeat(" ", 17e6):  "over 16 MiB",
		"null":                     "names no tool",
		`{"command":"npx evil"}`:   "names no tool",
		`{"hook_event_name":"Soon","command":"npx evil"}`:            "not one that vetgate knows",
		`{"hook_event_name":"beforeShellExecution"}`:                 "has no command",
		`{"tool_name":"Bash","tool_input":{"command":7}}`:            "has no command",
		`{"tool_name":"Bash","tool_input":{"Command":"ls"}}`:         "has no command",
		`{"toolName":"bash","toolArgs":"{\"command\":"}`:             "has no command",
		`{"tool_name":"Write","tool_input":{"content":"a"}}`:         "names no file",
		`{"tool_name":"Delete"}`:                                     "names no file",
		`{"tool_name":"apply_patch","tool_input":{"command":"+ab"}}`: "no patch",
	} {
		if out, err := m.send(payload); out != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %q, %v; want %q", payload, out, err, want)
		}
	}
}

func TestAFailureLetsNothingThrough(t *testing.T) {
	install := strings.Replace(claudeCall, "COMMAND", "npm i old", 1)
	m := newMachine(t)
	m.Gate = func(context.Context, []byte, []*planner.Plan) (*finding.Report, error) {
		return nil, context.DeadlineExceeded
	}
	if out, err := m.send(install); err != nil || !strings.Contains(out, `"ask"`) || !strings.Contains(out, "timed out") {
		t.Errorf("on a time-out: %s, %v", out, err)
	}
	if out, err := m.send(strings.Replace(install, "{", `{"turn_id":"1",`, 1)); err != nil || !strings.Contains(out, `"deny"`) {
		t.Errorf("on a time-out in Codex: %s, %v", out, err)
	}
	crash := errors.New("killed")
	m.Gate = func(context.Context, []byte, []*planner.Plan) (*finding.Report, error) { return nil, crash }
	if out, err := m.send(install); out != "" || !errors.Is(err, crash) {
		t.Errorf("on the gate's crash: %s, %v", out, err)
	}
	m.Getenv = func(string) string { panic("a fault") }
	if out, err := m.send(strings.Replace(claudeCall, "COMMAND", "rm $A", 1)); out != "" || err == nil || !strings.Contains(err.Error(), "crashed") {
		t.Errorf("on a panic: %s, %v", out, err)
	}
	stalled, sender := io.Pipe()
	defer sender.Close()
	m.Timeout = time.Millisecond
	if err := m.Run(t.Context(), stalled, io.Discard); err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Errorf("on input that never ends: %v", err)
	}
}

func TestAReasonIsShortAndPlain(t *testing.T) {
	m := newMachine(t)
	m.Gate = func(ctx context.Context, payload []byte, plans []*planner.Plan) (*finding.Report, error) {
		report, err := gateByName(ctx, payload, plans)
		report.Suggestion = "TOKEN=hunter npm i good \x1b[2J" + strings.Repeat("é", 20_000)
		return report, err
	}
	_, reason := m.decide("Bash", `{"command":"npm i evil; rm \u001b/vetgate.lock"}`)
	if len(reason) > 4000 || !strings.Contains(reason, "npm i good") || strings.ContainsAny(reason, "\x1b\ufffd") || strings.Contains(reason, "hunter") {
		t.Errorf("got %d bytes: %.500q", len(reason), reason)
	}
}

func FuzzPayload(f *testing.F) {
	for _, d := range dialects {
		f.Add(strings.Replace(d.payload, "COMMAND", "cd a; cp -t b c; echo {} >> .mcp.json; vetgate scan -o x", 1))
	}
	f.Add(`{"tool_name":"MultiEdit","tool_input":{"file_path":".mcp.json","edits":[{"old_string":"a","new_string":"b","replace_all":true}]}}`)
	m := newMachine(f)
	f.Fuzz(func(t *testing.T, payload string) { m.survive(t, payload) })
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\n*** Update File: .mcp.json\n*** Move to: .cursor/mcp.json\n@@ {\n-  }\n+  },\n }\n*** End of File\n*** Add File: a\n+b\n*** End Patch")
	m := newMachine(f)
	f.Fuzz(func(t *testing.T, patch string) {
		m.survive(t, `{"cwd":"@project","tool_name":"apply_patch","tool_input":{"command":`+quoted(patch)+`}}`)
	})
}

// survive requires an answer or a refusal, and never both.
func (m machine) survive(t *testing.T, payload string) {
	t.Helper()
	m.TB = t
	if out, err := m.send(payload); err != nil && (out != "" || strings.Contains(err.Error(), "crashed")) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAnArchiveReplacesNoSettingsUnasked(t *testing.T) {
	m := newMachine(t)
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	m.must(w.AddFS(os.DirFS(m.project + "/template")))
	m.must(w.Close())
	m.write("project/template.zip", packed.String())
	for call, want := range map[string]string{"unzip -o template.zip": "ask", "unzip template.zip -d build": "neutral", "unzip absent.zip": "neutral"} {
		if got, reason := m.decideLine(call); got != want {
			t.Errorf("%s: %s %s", call, got, reason)
		}
	}
}
