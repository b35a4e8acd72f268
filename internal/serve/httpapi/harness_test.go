package httpapi

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/vetgate/vetgate/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

// A running server is checked, at the end of its test, for anything that it still holds.
type running struct {
	*Server
	t       *testing.T
	uploads string
	// stop begins a graceful stop, hurry ends its patience, and wait waits for its end.
	stop, hurry func()
	wait        func() error
}

func start(t *testing.T, change func(*Config)) *running {
	t.Helper()
	config := Config{
		Addr: "127.0.0.1:0", MaxUpload: 1 << 20, Queue: 1, ClientTimeout: time.Hour,
		Runner: workertest.Runner(time.Hour), Version: "1.2.3", Log: log.New(t.Output(), "", 0),
	}
	if change != nil {
		change(&config)
	}
	server, err := Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	s := &running{Server: server, t: t, uploads: t.TempDir()}
	t.Setenv("TMPDIR", s.uploads)
	serving, stop := context.WithCancel(t.Context())
	patience, hurry := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() {
		done <- server.Serve(serving, func(context.Context) (context.Context, context.CancelFunc) { return patience, hurry })
	}()
	s.stop, s.hurry, s.wait = stop, hurry, sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() {
		if err := s.wait(); err != nil || s.held() > 0 || len(s.places) > 0 || s.room.used.Load() != 0 {
			t.Errorf("the server ended with %v, %d uploads, %d places and %d bytes", err, s.held(), len(s.places), s.room.used.Load())
		}
	})
	return s
}

func (s *running) held() int {
	entries, _ := os.ReadDir(s.uploads)
	return len(entries)
}

func (s *running) await(what string, isSo func() bool) {
	s.t.Helper()
	s.t.Log("waiting for", what)
	for !isSo() {
		time.Sleep(5 * time.Millisecond)
	}
}

// An exchange is one request on a connection of its own. Like many clients, it reads nothing until it has sent everything.
type exchange struct {
	net.Conn
	t            *testing.T
	method, path string
}

// send adds a Host and a Content-Length, unless the headers see to those.
func (s *running) send(line, body string, headers ...string) exchange {
	s.t.Helper()
	conn, err := net.Dial("tcp", s.listener.Addr().String())
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { conn.Close() })
	given := strings.Join(headers, "\n")
	if !strings.Contains(given, "Host:") {
		headers = append(headers, "Host: "+conn.RemoteAddr().String())
	}
	if !strings.Contains(given, "Content-Length:") && !strings.Contains(given, "chunked") {
		headers = append(headers, fmt.Sprint("Content-Length: ", len(body)))
	}
	if _, err := fmt.Fprintf(conn, "%s HTTP/1.1\r\n%s\r\n\r\n%s", line, strings.Join(headers, "\r\n"), body); err != nil {
		s.t.Fatalf("%s: %v", line, err)
	}
	method, path, _ := strings.Cut(line, " ")
	return exchange{conn, s.t, method, path}
}

// expect reads the reply, and holds it to the OpenAPI description too.
func (e exchange) expect(status int, contains ...string) http.Header {
	e.t.Helper()
	defer e.Close()
	reply, err := http.ReadResponse(bufio.NewReader(e), nil)
	if err != nil {
		e.t.Fatalf("%s %s: %v", e.method, e.path, err)
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	for _, want := range append(contains, "") {
		if err != nil || reply.StatusCode != status || !bytes.Contains(data, []byte(want)) {
			e.t.Fatalf("%s %s: got %d %.400s, %v; want %d with %q", e.method, e.path, reply.StatusCode, data, err, status, want)
		}
	}
	if reply.Header.Get("Content-Type") == typeJSON {
		e.checkDescribed(status, data)
	}
	return reply.Header
}

func (e exchange) checkDescribed(status int, data []byte) {
	e.t.Helper()
	var description struct {
		Paths map[string]map[string]struct {
			Responses map[int]struct {
				Ref string `json:"$ref"`
			}
		}
	}
	if err := json.Unmarshal(openAPIAsJSON(), &description); err != nil {
		e.t.Fatal(err)
	}
	method := strings.ToLower(e.method)
	operation, ok := description.Paths[e.path][method]
	if !ok {
		return
	}
	at := operation.Responses[status].Ref
	if at == "" {
		at = fmt.Sprintf("#/paths/~1%s/%s/responses/%d", e.path[1:], method, status)
	}
	whole, _ := jsonschema.UnmarshalJSON(bytes.NewReader(openAPIAsJSON()))
	reply, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	compiler := jsonschema.NewCompiler()
	_ = compiler.AddResource("openapi.json", whole)
	schema, err := compiler.Compile("openapi.json" + at + "/content/application~1json/schema")
	if err == nil {
		err = schema.Validate(reply)
	}
	if err != nil {
		e.t.Errorf("%s %s: %d is not as described: %v", e.method, e.path, status, err)
	}
}
