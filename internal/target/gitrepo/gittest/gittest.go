// Package gittest makes and serves git repositories for tests.
package gittest

import (
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Environ leaves out the settings of whoever runs the tests.
func Environ(more ...string) []string {
	return append([]string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}, more...)
}

// Run runs git in a folder, and returns its output.
func Run(tb testing.TB, dir, stdin string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, Environ(), strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("git %v: %v: %s", args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits the files in a folder, which it makes a repository if need be, and returns the commit's ID.
func Commit(tb testing.TB, dir string) string {
	tb.Helper()
	Run(tb, dir, "", "init", "--initial-branch=main")
	Run(tb, dir, "", "add", ".")
	Run(tb, dir, "", "commit", "-m", "change")
	return Run(tb, dir, "", "rev-parse", "HEAD")
}

// Handler serves the repositories in a folder, at the paths below prefix.
func Handler(tb testing.TB, prefix, dir string) http.Handler {
	tb.Helper()
	backend := filepath.Join(Run(tb, "", "", "--exec-path"), "git-http-backend")
	return &cgi.Handler{Path: backend, Root: prefix, Env: Environ("GIT_PROJECT_ROOT="+dir, "GIT_HTTP_EXPORT_ALL=1"), Stderr: io.Discard}
}
