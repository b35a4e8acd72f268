package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vetgate/vetgate/internal/live/livetest"
	"github.com/vetgate/vetgate/scan/shell"
)

// A pollingServer closes each stream after one event, and hands out the rest to whoever asks for it by that event's id.
type pollingServer struct {
	mu    sync.Mutex
	after map[string]string
	calls int
}

func (s *pollingServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var m struct {
		ID     json.RawMessage
		Method string
		Params struct{ Name string }
	}
	_ = json.NewDecoder(r.Body).Decode(&m)
	last := r.Header.Get("Last-Event-ID")
	event, isKnown := s.after[last]
	switch {
	case m.Method != "initialize" && r.Header.Get("Mcp-Session-Id") != "s":
		w.WriteHeader(http.StatusBadRequest)
		return
	case r.Method == http.MethodPost && m.ID == nil:
		w.WriteHeader(http.StatusAccepted)
		return
	case r.Method != http.MethodPost && !isKnown:
		w.WriteHeader(http.StatusNotFound)
		return
	case event == "busy":
		s.after[last] = s.after[last+" again"]
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	case r.Method == http.MethodPost:
		result := map[string]string{
			"initialize": `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"polling","version":"1"}}`,
			"tools/list": `{"tools":[{"name":"add","inputSchema":{"type":"object"}},{"name":"lose","inputSchema":{"type":"object"}}]}`,
			"tools/call": `{"content":[{"type":"text","text":"called add"}]}`,
		}[m.Method]
		id := fmt.Sprint(len(s.after))
		event = fmt.Sprintf("id: %s-0\nretry: 1\ndata:\n\n", id)
		if m.Params.Name != "lose" {
			s.after[id+"-0"] = fmt.Sprintf("id: %[1]s-1\ndata:\n\nid: %[1]s-2\ndata: {\"cut", id)
			s.after[id+"-1"] = "busy"
			s.after[id+"-1 again"] = fmt.Sprintf("id: %s-2\ndata: {\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%s}\n\n", id, m.ID, result)
		}
		s.calls += strings.Count(m.Method, "tools/call")
	}
	w.Header().Set("Mcp-Session-Id", "s")
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, event)
}

func TestGuardResumesAStreamThatTheServerCloses(t *testing.T) {
	polling := &pollingServer{after: map[string]string{
		"":     "id: news\nretry: 1\ndata:\n\n",
		"news": "id: more\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/resources/list_changed\"}\n\n",
		"more": ": nothing yet\n\n",
	}}
	server := httptest.NewServer(polling)
	t.Cleanup(server.Close)
	client := talkTo(t, env{}.process(t, "guard", server.URL))
	if reply := client.open(livetest.Legacy); !strings.Contains(reply, "polling") {
		t.Fatal(reply)
	}
	client.expectCall("add", "called add")
	client.expectCall("lose", "could not be resumed")
	client.expectCall("add", "called add")
	for client.notices == 0 {
		client.read()
	}
	polling.mu.Lock()
	defer polling.mu.Unlock()
	if polling.calls != 3 {
		t.Errorf("three calls were sent %d times", polling.calls)
	}
}

func TestOnlyTheGuardHandsALauncherItsLogin(t *testing.T) {
	server := livetest.Stdio(t, turningWeather)
	enter(t, files{".npmrc": "//npm.invalid/:_authToken=${ACME_TOKEN}\n"})
	home, _ := os.Getwd()
	launcher := filepath.Join(home, "npx")
	if err := os.WriteFile(launcher, []byte("#!/bin/sh\necho \"$NPM_CONFIG_REGISTRY,$ACME_TOKEN,$GITHUB_TOKEN\" > seen; exec "+shell.Quote(server.Argv)), 0o755); err != nil {
		t.Fatal(err)
	}
	e := env{"HOME": home, "ACME_TOKEN": "acme", "GITHUB_TOKEN": "github"}
	expectSeen := func(want string) {
		t.Helper()
		if got, _ := os.ReadFile("seen"); string(got) != e.get("NPM_CONFIG_REGISTRY")+want {
			t.Errorf("the launcher saw %q", got)
		}
	}
	talkTo(t, e.process(t, "guard", "--", launcher)).open(livetest.Legacy)
	expectSeen(",acme,\n")
	_ = e.process(t, "probe", "--", launcher).Run()
	expectSeen(",,\n")
}
