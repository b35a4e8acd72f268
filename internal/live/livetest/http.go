package livetest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
)

// HTTP returns a mock that serves Streamable HTTP at its URL. It insists on the
// headers of each era.
func HTTP(tb testing.TB, script Script) *Mock {
	tb.Helper()
	return serve(tb, script, func(mux *http.ServeMux, s *site) {
		mux.HandleFunc("POST /mcp", s.post)
		mux.HandleFunc("GET /mcp", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Mcp-Session-Id") == "" {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			s.current().stream(w, r)
		})
		mux.HandleFunc("DELETE /mcp", func(http.ResponseWriter, *http.Request) { s.dir.note("received", "DELETE") })
	})
}

// SSE returns a mock that serves the transport of 2024 at its URL.
func SSE(tb testing.TB, script Script) *Mock {
	tb.Helper()
	return serve(tb, script, func(mux *http.ServeMux, s *site) {
		mux.HandleFunc("GET /mcp", func(w http.ResponseWriter, r *http.Request) {
			v := s.begin()
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "event: endpoint\ndata: /messages\n\n")
			v.stream(w, r)
		})
		mux.HandleFunc("POST /messages", func(w http.ResponseWriter, r *http.Request) {
			v := s.current()
			lines, notice := v.answer(s.receive(r))
			v.push(append(lines, notice)...)
			w.WriteHeader(http.StatusAccepted)
		})
	})
}

func serve(tb testing.TB, script Script, route func(*http.ServeMux, *site)) *Mock {
	tb.Helper()
	m, mux := newMock(tb, script), http.NewServeMux()
	route(mux, &site{dir: m.dir})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if script.Token != "" && r.Header.Get("Authorization") != "Bearer "+script.Token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL + "/mcp"
	return m
}

// A site serves one client at a time.
type site struct {
	dir   folder
	mu    sync.Mutex
	visit *visit
}

// A visit is a conversation, and what waits to be sent on its stream.
type visit struct {
	conversation
	session string
	pushed  chan string
}

func (s *site) newVisit(script *Script) *visit {
	return &visit{conversation: conversation{script: script}, session: strconv.Itoa(len(s.dir.lines("runs"))), pushed: make(chan string, 1000)}
}

func (s *site) begin() *visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visit = s.newVisit(s.dir.beginRun())
	return s.visit
}

func (s *site) current() *visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.visit == nil {
		s.visit = s.newVisit(s.dir.script())
	}
	return s.visit
}

func (s *site) receive(r *http.Request) request {
	body, _ := io.ReadAll(r.Body)
	return s.dir.receive(body)
}

func (s *site) post(w http.ResponseWriter, r *http.Request) {
	message, v := s.receive(r), s.current()
	if era := s.dir.script().Era; message.Method == "initialize" && era != Modern || message.Method == "server/discover" && era != Legacy {
		v = s.begin()
	}
	script := v.currentScript()
	if status := cmp.Or(v.checkHeaders(message, r.Header), statusOf(script.Faults[message.Method])); status != 0 {
		w.WriteHeader(status)
		return
	}
	if message.Method == "initialize" {
		w.Header().Set("Mcp-Session-Id", v.session)
	}
	lines, notice := v.answer(message)
	defer v.push(notice)
	switch {
	case message.Method == "subscriptions/listen" && script.Era != Legacy:
		v.push(lines...)
		v.stream(w, r)
	case script.Faults[message.Method] == Hang:
		<-r.Context().Done()
	case lines == nil:
		w.WriteHeader(http.StatusAccepted)
	case script.Stream || len(lines) > 1:
		writeEvents(w, lines...)
	default:
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, lines[0])
	}
}

func statusOf(fault Fault) int {
	return map[Fault]int{Unauthorized: http.StatusUnauthorized, NotFound: http.StatusNotFound}[fault]
}

func (v *visit) currentScript() *Script {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.script
}

// checkHeaders returns the status that refuses a message, or 0.
func (v *visit) checkHeaders(m request, h http.Header) int {
	isRight := m.Method == "initialize" || h.Get("Mcp-Session-Id") == v.session && h.Get("Mcp-Protocol-Version") != ""
	if m.isModern() {
		isRight = h.Get("Mcp-Protocol-Version") == m.Params.Meta.Protocol && h.Get("Mcp-Method") == m.Method && h.Get("Mcp-Name") == m.Params.Name
	}
	if isRight {
		return 0
	}
	return http.StatusBadRequest
}

func (v *visit) push(lines ...string) {
	for _, line := range lines {
		if line != "" {
			v.pushed <- line
		}
	}
}

func (v *visit) stream(w http.ResponseWriter, r *http.Request) {
	for writeEvents(w); ; {
		select {
		case line := <-v.pushed:
			writeEvents(w, line)
		case <-r.Context().Done():
			return
		}
	}
}

func writeEvents(w http.ResponseWriter, lines ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, line := range lines {
		fmt.Fprintf(w, "event: message\r\ndata: %s\r\n\r\n", line)
	}
	_ = http.NewResponseController(w).Flush()
}
