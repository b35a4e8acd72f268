package registry

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
)

// withTarball serves one package, and leaves its tarball to the handler.
func withTarball(tarball http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/a.tgz" {
			tarball(w, r)
			return
		}
		onePackage(distAt("/a.tgz"))(w, r)
	}
}

func TestTokenStaysOnItsHost(t *testing.T) {
	var visits atomic.Int32
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		if len(r.Header.Values("Authorization")) > 0 {
			t.Error("the other host got a token")
		}
		fmt.Fprint(w, payload)
	})
	link := other.URL + "/a.tgz?sig=" + secret
	for _, handler := range []http.HandlerFunc{onePackage(distAt(link)), withTarball(http.RedirectHandler(link, http.StatusFound).ServeHTTP)} {
		visits.Store(0)
		e := withToken(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+secret {
				t.Error("the registry got no token")
			}
			handler(w, r)
		}).URL)
		wantFetch(t, newClient(t, e), "npm:a", remote.ErrForeignHost)
		if visits.Load() != 0 {
			t.Error("the foreign host was contacted")
		}
		e[remote.HostsVariable] = other.URL
		wantFetch(t, newClient(t, e), "npm:a", nil)
	}
}

func TestNoRedirectToPlainHTTP(t *testing.T) {
	plain := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	secure := httptest.NewTLSServer(http.RedirectHandler(plain.URL, http.StatusFound))
	defer secure.Close()
	e := withToken(t, secure.URL)
	e[remote.HostsVariable] = plain.URL
	c := newClient(t, e)
	c.web.Transport = func() http.RoundTripper { return secure.Client().Transport }
	wantFetch(t, c, "npm:a", remote.ErrForeignHost)
}

func TestStatuses(t *testing.T) {
	for _, tc := range []struct {
		status, requests int
		want             error
	}{
		{401, 1, remote.ErrDenied}, {403, 1, remote.ErrDenied}, {404, 1, remote.ErrNotFound}, {400, 1, remote.ErrUnreachable}, {304, 1, remote.ErrUnreachable},
		{429, 3, remote.ErrUnreachable}, {503, 3, remote.ErrUnreachable}, {302, 6, remote.ErrUnreachable},
	} {
		var requests atomic.Int32
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/a")
			w.Header().Set("Retry-After", "3600")
			http.Error(w, secret, tc.status)
		})
		wantFetch(t, newClient(t, withToken(t, server.URL)), "npm:a", tc.want)
		if int(requests.Load()) != tc.requests {
			t.Errorf("HTTP %d: %d requests, want %d", tc.status, requests.Load(), tc.requests)
		}
	}
}

func TestTarballFaults(t *testing.T) {
	var attempts atomic.Int32
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		want    error
	}{
		"missing": {http.NotFound, remote.ErrUnreachable},
		"cut short once": {func(w http.ResponseWriter, _ *http.Request) {
			if attempts.Add(1) == 1 {
				w.Header().Set("Content-Length", "99")
			}
			fmt.Fprint(w, payload)
		}, nil},
		"labelled gzip": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			fmt.Fprint(w, payload)
		}, nil},
		"declared large": {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "101") }, remote.ErrTooLarge},
		"endless": {func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, strings.Repeat("x", 4096))
			}
		}, remote.ErrTooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, env{"NPM_CONFIG_REGISTRY": serve(t, withTarball(tc.handler)).URL})
			c.maxBytes = 100
			wantFetch(t, c, "npm:a", tc.want)
		})
	}
}

func TestCapCountsDecompressedBytes(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		defer zipped.Close()
		_, _ = zipped.Write(make([]byte, 1<<20))
	})
	c := newClient(t, env{"NPM_CONFIG_REGISTRY": server.URL})
	reg, _ := c.endpoint(fact.NPM, "a")
	u, _ := url.Parse(server.URL)
	if _, err := c.web.Document(t.Context(), reg, remote.Request{URL: u, Accept: "*/*", Limit: 1 << 16}); !errors.Is(err, remote.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestSlowServers(t *testing.T) {
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	c := newClient(t, env{"NPM_CONFIG_REGISTRY": silent.URL})
	c.web.Timing.Stall = 20 * time.Millisecond
	wantFetch(t, c, "npm:a", remote.ErrUnreachable)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Resolve(ctx, Spec{Ecosystem: fact.NPM, Name: "a"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}

	dripping := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(time.Millisecond) {
			fmt.Fprint(w, " ")
			_ = http.NewResponseController(w).Flush()
		}
	})
	c = newClient(t, env{"NPM_CONFIG_REGISTRY": dripping.URL})
	c.web.Timing.Document = 20 * time.Millisecond
	wantFetch(t, c, "npm:a", remote.ErrUnreachable)
}
