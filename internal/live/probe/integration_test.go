//go:build integration

package probe_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/probe"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

var patient = probe.Prober{Options: live.Options{Timeout: 2 * time.Minute}}

func packageDir(t *testing.T, name string) string {
	t.Helper()
	modules := os.Getenv("MCP_MODULES")
	if modules == "" {
		t.Fatal("set MCP_MODULES to a node_modules folder that holds @modelcontextprotocol/" + name)
	}
	return filepath.Join(modules, "@modelcontextprotocol", name)
}

func command(t *testing.T, name string, args ...string) []string {
	t.Helper()
	return append([]string{"node", filepath.Join(packageDir(t, name), "dist", "index.js")}, args...)
}

// listen starts a server on a free port, and returns its address once it accepts connections.
func listen(t *testing.T, argv []string) string {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Env = []string{fmt.Sprint("PORT=", free.Addr().(*net.TCPAddr).Port)}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", free.Addr().String()); err == nil {
			conn.Close()
			return "http://" + free.Addr().String()
		}
	}
	t.Fatal("the server never listened")
	return ""
}

func TestEverythingServesTheSameOverEveryTransport(t *testing.T) {
	const name = "server-everything"
	digests := map[string]bool{}
	for transport, server := range map[string]live.Server{
		"stdio": {Argv: command(t, name, "stdio")},
		"http":  {URL: listen(t, command(t, name, "streamableHttp")) + "/mcp"},
		"sse":   {URL: listen(t, command(t, name, "sse")) + "/sse"},
	} {
		r := run(t, patient, server)
		if in := r.Inventory; r.Verdict() != finding.Vetted || len(in.Tools) < 10 || len(in.Prompts) == 0 || len(in.Resources) == 0 || len(in.Instructions) != 1 {
			t.Errorf("%s: got %+v", transport, r)
		}
		digests[r.Target.Digest] = true
	}
	if len(digests) != 1 {
		t.Errorf("the tool sets differ: %v", digests)
	}
}

func TestFilesystemServesWhatItsSourceSays(t *testing.T) {
	const name = "server-filesystem"
	scanned, err := vet.FS(t.Context(), name, os.DirFS(packageDir(t, name)), scan.Options{Limits: walk.DefaultLimits})
	if err != nil {
		t.Fatal(err)
	}
	p := patient
	p.Against = &scanned.Inventory
	r := run(t, p, live.Server{Argv: command(t, name, t.TempDir())})
	if expect(t, r); len(r.Inventory.Tools) != 14 {
		t.Errorf("got %d tools", len(r.Inventory.Tools))
	}
}
