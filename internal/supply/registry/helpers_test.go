package registry

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/digest"
)

const (
	secret  = "s3cret-token"
	payload = "tarball bytes"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

// loopbackOnly fails the test instead of letting a request leave the machine.
type loopbackOnly struct {
	t    *testing.T
	next http.RoundTripper
}

func (l loopbackOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if !net.ParseIP(r.URL.Hostname()).IsLoopback() {
		l.t.Errorf("request to %s", r.URL.Host)
		return nil, errors.New("not loopback")
	}
	return l.next.RoundTrip(r)
}

func newClient(t *testing.T, e env) *Client {
	t.Helper()
	c := New(remote.New(remote.Config{Getenv: e.get}), 1<<20)
	c.web.Timing.Backoff, c.web.Timing.RetryAfter = time.Millisecond, 20*time.Millisecond
	guarded := loopbackOnly{t, c.web.Transport()}
	c.web.Transport = func() http.RoundTripper { return guarded }
	return c
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// onePackage serves version 1.0.0 of any name with the given dist, and payload as any tarball.
func onePackage(dist string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			fmt.Fprint(w, payload)
			return
		}
		fmt.Fprintf(w, `{"dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"dist":{%s}}}}`, dist)
	}
}

func distAt(tarball string) string {
	return fmt.Sprintf(`"tarball":%q,"integrity":%q`, tarball, digest.Of("sha512", []byte(payload)).SRI())
}

func writeNpmrc(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), ".npmrc")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func withToken(t *testing.T, registryURL string) env {
	t.Helper()
	_, host, _ := strings.Cut(registryURL, ":")
	return env{"NPM_CONFIG_REGISTRY": registryURL, "NPM_CONFIG_USERCONFIG": writeNpmrc(t, host+"/:_authToken="+secret)}
}

func resolve(t *testing.T, c *Client, target string) (*Release, error) {
	t.Helper()
	spec, ok, err := ParseSpec(target)
	if !ok || err != nil {
		t.Fatalf("ParseSpec(%q) = %v, %v", target, ok, err)
	}
	return c.Resolve(t.Context(), spec)
}

func mustResolve(t *testing.T, c *Client, target string) *Release {
	t.Helper()
	rel, err := resolve(t, c, target)
	if err != nil {
		t.Fatalf("%s: %v", target, err)
	}
	return rel
}

// wantFetch resolves and downloads target. A nil want expects success.
func wantFetch(t *testing.T, c *Client, target string, want error) []byte {
	t.Helper()
	var data []byte
	rel, err := resolve(t, c, target)
	if err == nil {
		data, err = c.Download(t.Context(), rel)
	}
	if !errors.Is(err, want) {
		t.Fatalf("%s: got error %v, want %v", target, err, want)
	}
	if err != nil && (data != nil || strings.Contains(err.Error(), secret)) {
		t.Fatalf("%s: the failure %q came with data or a token", target, err)
	}
	return data
}

// wantVersions checks what each suffix of target resolves to; "" expects ErrNotFound.
func wantVersions(t *testing.T, c *Client, target string, want map[string]string) {
	t.Helper()
	for suffix, version := range want {
		rel, err := resolve(t, c, target+suffix)
		switch {
		case version == "" && errors.Is(err, remote.ErrNotFound):
		case err != nil:
			t.Errorf("%s%s: %v, want %q", target, suffix, err, version)
		case rel.Version != version:
			t.Errorf("%s%s is %s, want %q", target, suffix, rel.Version, version)
		}
	}
}

func snippet(content string) fact.Snippet {
	return fact.NewRecord("file", content, "a test", time.Time{}).Snippet()
}
