// Package livetest is a scriptable MCP server for tests. It serves stdio by
// running the test binary again, and both HTTP transports on loopback.
package livetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// An Era is a handshake that a server accepts.
type Era int

// The eras.
const (
	Legacy Era = iota
	Modern
	Both
)

// A Fault is what a server does in place of answering a method.
type Fault string

// The faults. The last three are for stdio alone.
const (
	Hang         Fault = "hang"         // says nothing
	Fail         Fault = "fail"         // answers with an internal error
	BrokenJSON   Fault = "broken"       // answers with half a message
	Unauthorized Fault = "unauthorized" // answers HTTP 401; for HTTP alone
	NotFound     Fault = "not found"    // answers a bare HTTP 404; for HTTP alone
	Exit         Fault = "exit"         // logs its $LAST_WORDS, and exits with 3
	Flood        Fault = "flood"        // sends notifications without end
	EndlessLine  Fault = "endless line" // never ends its line
)

// A Script says what a server offers, and how it behaves. The zero value is a
// legacy server with no tools.
//
// A call of any tool returns the text "called NAME".
type Script struct {
	Era                         Era
	Name, Version, Instructions string
	// These hold raw JSON, which is served byte for byte.
	Tools, Prompts, Resources []string
	// LegacyTools, if set, are what a client of that era gets.
	LegacyTools []string
	// PageSize splits the lists. The second page's cursor is the empty string.
	PageSize int
	// LoopCursor makes the last page lead to the second.
	LoopCursor bool

	// Then takes over in mid-conversation, after the first tools/call has been
	// answered. A list-changed notice follows, unless Quietly is set.
	Then    *Script
	Quietly bool
	// NextRun takes over from the second start, or the second handshake over HTTP.
	NextRun *Script

	// Faults are keyed by method.
	Faults map[string]Fault
	// Before holds raw lines to send before each reply: banners, notifications, requests.
	Before []string
	// Batch wraps each reply in a list.
	Batch bool
	// StartDelay passes before a stdio server reads anything.
	StartDelay time.Duration
	// Stream makes Streamable HTTP answer with events rather than plain JSON.
	Stream bool
	// Token, if set, is the bearer token that HTTP requires.
	Token string
}

// Tool returns the JSON of a tool with no parameters.
func Tool(name, description string) string {
	return fmt.Sprintf(`{"name":%s,"description":%s,"inputSchema":{"type":"object"}}`, quote(name), quote(description))
}

func quote(value any) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}

// A Mock is a server that follows a script. It has either Argv or URL.
type Mock struct {
	Argv []string
	URL  string
	tb   testing.TB
	dir  folder
}

func newMock(tb testing.TB, script Script) *Mock {
	tb.Helper()
	m := &Mock{tb: tb, dir: folder(tb.TempDir())}
	m.Set(script)
	return m
}

// Set replaces the script for later runs. The command and the URL stay the same.
func (m *Mock) Set(script Script) {
	m.tb.Helper()
	if err := os.WriteFile(m.dir.path("script"), []byte(quote(script)), 0o600); err != nil {
		m.tb.Fatal(err)
	}
}

// Runs counts the starts of a stdio server, or the handshakes over HTTP.
func (m *Mock) Runs() int { return len(m.dir.lines("runs")) }

// Received lists the messages that the server has got, over all its runs.
func (m *Mock) Received() []string { return m.dir.lines("received") }

// Environ is the environment of a stdio server's runs.
func (m *Mock) Environ() []string { return m.dir.lines("environ") }

// A folder holds a mock's state, where its process and the test both find it.
type folder string

func (d folder) path(name string) string { return filepath.Join(string(d), name) }

func (d folder) note(name, line string) {
	if f, err := os.OpenFile(d.path(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		defer f.Close()
		fmt.Fprintln(f, line)
	}
}

func (d folder) lines(name string) []string {
	content, _ := os.ReadFile(d.path(name))
	return strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
}

// script returns the script of the latest run, or of the first if none has begun.
func (d folder) script() *Script {
	content, _ := os.ReadFile(d.path("script"))
	script := new(Script)
	_ = json.Unmarshal(content, script)
	for run := len(d.lines("runs")); run > 1 && script.NextRun != nil; run-- {
		script = script.NextRun
	}
	return script
}

func (d folder) beginRun() *Script {
	d.note("runs", "run")
	return d.script()
}

// Member returns the JSON at a path of keys, as it was written, or "" if there is none.
func Member(object string, path ...string) string {
	for _, key := range path {
		object = string(jsonrpc.Value(object).Get(key))
	}
	return object
}
