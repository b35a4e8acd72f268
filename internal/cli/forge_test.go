package cli_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vetgate/vetgate/internal/target/gitrepo/gittest"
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
	backend := gittest.Handler(t, "", f.dir)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		r.URL.Path = strings.Replace(r.URL.Path, ".git/", "/", 1)
		backend.ServeHTTP(w, r)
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
	return gittest.Run(f.t, filepath.Join(f.dir, repository), "", args...)
}

// push commits files to a repository, which it makes if need be, and returns the commit.
func (f *forge) push(repository string, all files) string {
	f.t.Helper()
	for path, text := range all {
		write(f.t, files{filepath.Join(f.dir, repository, path): text})
	}
	return gittest.Commit(f.t, filepath.Join(f.dir, repository))
}
