package mcpserver

import (
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/worker/workertest"
)

func TestABadLineIsRefusedAndAPipedSessionIsAnswered(t *testing.T) {
	const (
		modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
		asking = `"method":"tools/call","params":{` + modern + `,"name":"check_install","arguments":`
	)
	session := "\ufeff" + strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{` + modern + `,"notifications":{"toolsListChanged":true}}}`,
		``, `not JSON`, `{"id":2,"method":"tools/list"}`, `[]`,
		`{"jsonrpc":"2.0","id":3,` + asking + `{"command":"hang"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`,
		`{"jsonrpc":"2.0","id":"last",` + asking + `{"command":"ls"}}}`,
	}, " \r\n")
	var out strings.Builder
	if err := (Server{Runner: workertest.Runner(time.Hour)}).Serve(t.Context(), strings.NewReader(session), &out); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{`"code":-32700`: 1, `"code":-32600`: 2, `"id":"last"`: 1, `"text":"vetgate: VETTED`: 1} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%s stands %d times, want %d:\n%s", part, got, want, &out)
		}
	}
}

func TestABatchNeverEndsTheSession(t *testing.T) {
	ping := func(id string) string { return `{"jsonrpc":"2.0","id":"` + id + `","method":"ping"}` }
	for revision, refusals := range map[string]int{"2025-03-26": 1, "2025-06-18": 2, "2025-11-25": 2, "2020-01-01": 2} {
		session := strings.Join([]string{
			`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"` + revision + `","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`,
			"[" + ping("a") + "," + ping("b") + "]", "[" + ping("c") + "," + ping("c") + "]", ping("last"),
		}, "\n")
		var out strings.Builder
		err := (Server{}).Serve(t.Context(), strings.NewReader(session), &out)
		if err != nil || strings.Count(out.String(), `"code":-32600`) != refusals || !strings.Contains(out.String(), `"id":"last","result"`) {
			t.Errorf("%s: %v\n%s", revision, err, &out)
		}
	}
}
