package hook_test

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/sys/process"
)

// With nobody to answer, Gemini CLI would wait for ever.
func TestGeminiIsAskedOnlyWhereSomeoneCanAnswer(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct {
		args, ci   string
		inTerminal bool
		want       string
	}{
		{"gemini", "", true, "ask"},
		{"gemini --yolo --prompt-interactive go", "false", true, "ask"},
		{"gemini", "", false, "deny"},
		{"gemini -p go", "", true, "deny"},
		{"gemini -yp go", "", true, "deny"},
		{"gemini --prompt=go", "", true, "deny"},
		{"gemini go", "true", true, "deny"},
	} {
		m.Caller = func() process.Caller { return process.Caller{Args: strings.Fields(c.args), InTerminal: c.inTerminal} }
		m.Getenv = func(name string) string { return map[string]string{"HOME": m.home, "CI": c.ci}[name] }
		out, err := m.send(`{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"npm i fresh"}}`)
		if !strings.HasPrefix(out, `{"decision":"`+c.want) {
			t.Errorf("%+v: got %s, %v", c, out, err)
		}
	}
}
