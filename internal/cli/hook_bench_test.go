package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/supplytest"
)

// BenchmarkDecision times the gate and the hook as whole processes. It builds
// vetgate, since a test's binary starts more slowly.
func BenchmarkDecision(b *testing.B) {
	program := filepath.Join(b.TempDir(), "vetgate")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "../../cmd/vetgate").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	packages, names := files{}, []string{}
	for i := range 8 {
		names = append(names, fmt.Sprintf("tidy-tables-%d@1.0.0", i))
		packages["npm:"+names[i]] = ""
	}
	world := supplytest.Start(b, packages)
	near, far := env(world.Env()), farAway(b, packages)
	near["HOME"] = b.TempDir()

	for _, entry := range []string{"gate", "hook"} {
		decide := func(b *testing.B, e env, command string) {
			b.Helper()
			cmd := e.process(b, "gate", command)
			if entry == "hook" {
				cmd = e.process(b, "hook")
			}
			cmd.Path, cmd.Stdin = program, strings.NewReader(bashCall(command))
			if out, err := cmd.Output(); err != nil || entry == "hook" && len(out) > 0 {
				b.Fatalf("%s did not pass: %v: %s", command, err, out)
			}
		}
		offline := func(b *testing.B, command string) {
			b.Helper()
			before := world.Requests("")
			for b.Loop() {
				decide(b, near, command)
			}
			if n := world.Requests("") - before; n > 0 {
				b.Errorf("there were %d requests", n)
			}
		}
		b.Run(entry+"/no-install", func(b *testing.B) { offline(b, "git status && go test ./... 2>&1 | tail -5 > results.txt") })
		b.Run(entry+"/cached", func(b *testing.B) {
			decide(b, near, "npm install "+names[0])
			offline(b, "npm install "+names[0])
		})
		// Look-ups that run side by side make eight packages cost about as much as one.
		for _, n := range []int{1, len(names)} {
			b.Run(fmt.Sprintf("%s/uncached-%d", entry, n), func(b *testing.B) {
				for b.Loop() {
					far["HOME"] = b.TempDir()
					far["VETGATE_CACHE_DIR"] = far["HOME"]
					decide(b, far, "npm install "+strings.Join(names[:n], " "))
				}
			})
		}
	}
}

// farAway serves packages with a delay on each request, and returns the variables that lead there.
func farAway(b *testing.B, packages files) env {
	b.Helper()
	const delay = 50 * time.Millisecond
	world := supplytest.Start(b, nil)
	address, _ := url.Parse(world.URL)
	proxy := httputil.NewSingleHostReverseProxy(address)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(delay)
		proxy.ServeHTTP(w, r)
	}))
	b.Cleanup(server.Close)
	world.URL = server.URL
	world.Add(packages)
	return world.Env()
}
