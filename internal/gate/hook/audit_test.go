package hook_test

import (
	"encoding/json"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/gate/hook"
)

type record struct {
	Time                                                time.Time
	Client, Tool, Cwd, Command, Path, Verdict, Decision string
	Rules                                               []string
}

func (m machine) log() []record {
	m.Helper()
	content, err := os.ReadFile(m.AuditLog)
	m.must(err)
	var records []record
	for line := range strings.Lines(string(content)) {
		records = append(records, record{})
		m.must(json.Unmarshal([]byte(line), &records[len(records)-1]))
	}
	return records
}

func TestAnAddedServersValuesStayOutOfTheLog(t *testing.T) {
	m := newMachine(t)
	m.decide("Bash", `{"command":"claude mcp add a -e ODD=hush01 -H 'X-Odd: hush02' -- npx evil -phush03"}`)
	if got := m.log()[0].Command; strings.Contains(got, "hush") {
		t.Errorf("logged %s", got)
	}
}

func TestEachDecisionIsLoggedWithoutItsSecrets(t *testing.T) {
	m := newMachine(t)
	m.decide("Bash", `{"command":"NPM_TOKEN=hunter npm i evil"}`)
	m.decide("Write", `{"file_path":"vetgate.lock","content":"hunter"}`)
	m.decide("Bash", `{"command":"ls\n"}`)
	_, _ = m.send("hunter")
	got := m.log()
	for i := range got {
		if got[i].Time.IsZero() {
			t.Errorf("line %d has no time", i+1)
		}
		got[i].Time = time.Time{}
	}
	want := []record{
		{Client: "vscode", Tool: "Bash", Cwd: m.project, Command: "NPM_TOKEN=****** npm i evil", Verdict: "DO-NOT-INSTALL", Decision: "deny", Rules: []string{"DOWNLOAD-EXEC"}},
		{Client: "vscode", Tool: "Write", Cwd: m.project, Path: "vetgate.lock", Decision: "ask", Rules: []string{"HOOK-PROTECTION"}},
		{Client: "vscode", Tool: "Bash", Cwd: m.project, Command: "ls\n", Decision: "neutral", Rules: []string{}},
		{Client: "unknown", Decision: "deny", Rules: []string{}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got: %+v\nwant: %+v", got, want)
	}
	content, _ := os.ReadFile(m.AuditLog)
	if info, _ := os.Stat(m.AuditLog); info.Mode() != 0o600 || strings.Contains(string(content), "hunter") {
		t.Errorf("the log has mode %v, and holds:\n%s", info.Mode(), content)
	}
}

func TestHooksSideBySideKeepTheirLinesWhole(t *testing.T) {
	const hooks = 32
	m := newMachine(t)
	var all sync.WaitGroup
	for range hooks {
		all.Go(func() { _, _ = m.send(strings.Replace(claudeCall, "COMMAND", strings.Repeat("a", 9000), 1)) })
	}
	if all.Wait(); len(m.log()) != hooks {
		t.Errorf("got %d lines", len(m.log()))
	}
}

func TestAFullLogIsRotated(t *testing.T) {
	m := newMachine(t)
	m.decide("Read", "{}")
	m.must(os.Truncate(m.AuditLog, 8<<20))
	m.decide("Read", "{}")
	m.decide("Glob", "{}")
	if _, err := os.Stat(m.AuditLog + ".1"); err != nil || len(m.log()) != 1 {
		t.Errorf("got %v, and %d lines in the new log", err, len(m.log()))
	}
}

func TestALogThatCannotBeWrittenChangesNothing(t *testing.T) {
	m := newMachine(t)
	m.AuditLog = m.Self + "/audit.jsonl"
	for command, want := range map[string]string{"ls": "neutral", "npx evil": "deny"} {
		if got, _ := m.decide("Bash", `{"command":"`+command+`"}`); got != want {
			t.Errorf("%s: got %s", command, got)
		}
	}
}

func TestAuditLogPath(t *testing.T) {
	env := map[string]string{}
	expect := func(flag, want string) {
		t.Helper()
		if got := hook.AuditLogPath(flag, func(name string) string { return env[name] }); got != want {
			t.Errorf("with %v: got %q, want %q", env, got, want)
		}
	}
	expect("", "")
	if env["HOME"] = "/h"; runtime.GOOS == "linux" {
		expect("", "/h/.local/state/vetgate/audit.jsonl")
	}
	env["VETGATE_AUDIT_LOG"] = "/v"
	expect("", "/v")
	expect("/f", "/f")
}
