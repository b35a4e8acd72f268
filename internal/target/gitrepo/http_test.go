package gitrepo

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/target/gitrepo/gittest"
)

// serve offers the repository at /o/r on loopback, to those who know the password.
func (r repo) serve() (host string) {
	backend := gittest.Handler(r.T, "/o/r", r.dir)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "secret" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	r.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://")
}

func TestOverHTTP(t *testing.T) {
	r := newRepo(t)
	first := r.commit(map[string]string{".claude/a/SKILL.md": "first"})
	r.git("", "branch", "fix/it")
	r.commit(map[string]string{".claude/a/SKILL.md": "second"})
	host := r.serve()
	for _, page := range []string{"/tree/fix/it/.claude/a", "/-/tree/" + first + "/.claude/a"} {
		c := r.mustOpen("http://u:secret@" + host + "/o/r" + page)
		if got, err := fs.ReadFile(c.FS, "SKILL.md"); string(got) != "first" {
			t.Errorf("%s: got %q, %v", page, got, err)
		}
	}
	r.refuses("http://"+host+"/o/r", Options{}, "has no login")
	r.refuses("http://secret@"+host+"/o/r", Options{}, "has no login")
	r.refuses("http://u:not-secret@"+host+"/o/r", Options{}, "Authentication failed")
	r.refuses("http://u:secret@"+host+"/o/r", Options{Offline: true}, "--offline")
}

func TestASilentServerTimesOut(t *testing.T) {
	// Close would hang if git's HTTP helper outlived git.
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }))
	defer server.Close()
	repo{T: t}.refuses(server.URL+"/r", Options{Timeout: 300 * time.Millisecond}, "did not finish")
}
