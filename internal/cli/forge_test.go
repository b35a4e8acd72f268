package cli_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// A forge serves git repositories on loopback. git takes it for github.com.
type forge struct {
	t         *testing.T
	dir       string
	url, host string
	requests  atomic.Int32
}

func newForge(t *testing.T) *forge {
	t.Helper()
	f := &forge{t: t, dir: t.TempDir()}
	backend := &cgi.Handler{
		Path: filepath.Join(f.git(".", "--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + f.dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		r.URL.Path = strings.Replace(r.URL.Path, ".git/", "/", 1)
		handler := *backend
		handler.Stderr = new(strings.Builder)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	f.url, f.host = server.URL, server.Listener.Addr().String()
	for name, value := range (env{"GIT_SSL_NO_VERIFY": "1", "GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "url." + f.url + "/.insteadOf", "GIT_CONFIG_VALUE_0": "https://github.com/"}) {
		t.Setenv(name, value)
	}
	return f
}

func (f *forge) git(repository string, args ...string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = filepath.Join(f.dir, repository), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// push commits files to a repository, which it makes if need be, and returns the commit.
func (f *forge) push(repository string, all files) string {
	f.t.Helper()
	for path, text := range all {
		write(f.t, files{filepath.Join(f.dir, repository, path): text})
	}
	f.git(repository, "init", "--initial-branch=main")
	f.git(repository, "add", ".")
	f.git(repository, "commit", "-m", "change")
	return f.git(repository, "rev-parse", "HEAD")
}
