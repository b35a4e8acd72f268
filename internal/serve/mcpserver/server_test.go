package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vetgate/vetgate/internal/worker/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

// connect serves a client that speaks the given revision, until the test's context ends.
func connect(t *testing.T, s Server, revision string) *mcp.ClientSession {
	t.Helper()
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- errors.Join(s.Serve(t.Context(), in, out), out.Close()) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func call(ctx context.Context, session *mcp.ClientSession, tool, arguments string) string {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "failed: " + err.Error()
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "refused: " + text
	}
	structured, _ := json.Marshal(result.StructuredContent)
	return text + "\n" + string(structured)
}

func TestOnlyTheProbeDoesMoreThanRead(t *testing.T) {
	for revision, allowProbe := range map[string]bool{"2024-11-05": false, "2025-11-25": true, "2026-07-28": false} {
		session := connect(t, Server{AllowProbe: allowProbe}, revision)
		var names []string
		for tool, err := range session.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			hints, runs := tool.Annotations, tool.Name == "probe_server"
			if hints.ReadOnlyHint == runs || *hints.DestructiveHint != runs || *hints.OpenWorldHint == (tool.Name == "vet_path") {
				t.Errorf("%s claims %+v", tool.Name, hints)
			}
			names = append(names, tool.Name)
		}
		if got := session.InitializeResult().ProtocolVersion; got != revision || len(names) < 3 || slices.Contains(names, "probe_server") != allowProbe {
			t.Errorf("%s: got %v in %s", revision, names, got)
		}
	}
}

func TestCalls(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	session := connect(t, Server{Runner: workertest.Runner(time.Hour), AllowProbe: true}, "")
	for _, c := range [][3]string{
		{"check_install", `{"command": "crash"}`, "vetgate: REVIEW. Do not install it until the user has seen the findings and agreed.\n- UNREAD-CONTENT"},
		{"check_install", `{"command": "ls"}`, "\n" + `{"answer":"vetgate: VETTED. The checks found nothing serious`},
		{"check_install", `{"command": "ls"}`, `"name":"ls","source":"gate --format json -"`},
		{"check_install", `{"command": ""}`, "refused: the command is empty"},
		{"vet_path", `{"path": "."}`, `"scan --format json -- ."`},
		{"vet_path", `{"path": "~/"}`, "vetgate: VETTED"},
		{"vet_path", `{"path": "--help"}`, `refused: "--help" does not exist`},
		{"vet_path", `{"path": "npm:x"}`, "is not a local path"},
		{"vet_path", `{"path": "https://git.example/a.git"}`, "is not a local path"},
		{"vet_path", `{}`, "refused: validating"},
		{"vet_package", `{"package": "@a/b", "metadata_only": true}`, `"scan --format json --metadata-only -- npm:@a/b"`},
		{"vet_package", `{"package": "a@1.0.0"}`, `-- npm:a@1.0.0"`},
		{"vet_package", `{"package": "a==1.0"}`, `-- pypi:a==1.0"`},
		{"vet_package", `{"package": "npmjs.com/package/@a/b"}`, `-- npm:@a/b"`},
		{"vet_package", `{"package": "https://git.invalid/a"}`, "--git-host"},
		{"vet_package", `{"package": "."}`, "write npm:NAME or pypi:NAME"},
		{"vet_package", `{"package": "npm:refuse"}`, `refused: "npm:refuse" says (withheld)`},
		{"probe_server", `{"command": "node", "args": ["--output", "x"]}`, `"probe --format json -- node --output x"`},
		{"probe_server", `{"url": "https://wiki.example/mcp"}`, `"probe --format json https://wiki.example/mcp"`},
		{"probe_server", `{"url": "--output=x"}`, "refused: "},
		{"probe_server", `{}`, "refused: give either"},
	} {
		if got := call(t.Context(), session, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s %s: got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAHangIsReview(t *testing.T) {
	session := connect(t, Server{Runner: workertest.Runner(50 * time.Millisecond)}, "")
	if got := call(t.Context(), session, "check_install", `{"command": "hang"}`); !strings.HasPrefix(got, "vetgate: REVIEW") || !strings.Contains(got, "50ms") {
		t.Errorf("got %s", got)
	}
}

func TestACancelledCallFreesItsWorker(t *testing.T) {
	session := connect(t, Server{Runner: workertest.Runner(time.Hour)}, "")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	call(ctx, session, "check_install", `{"command": "hang"}`)
	if got := call(t.Context(), session, "check_install", `{"command": "ls"}`); !strings.HasPrefix(got, "vetgate: VETTED") {
		t.Errorf("got %s", got)
	}
}
