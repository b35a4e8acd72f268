package registry

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/remote"
)

func offline(t *testing.T, e env) *Client {
	t.Helper()
	c := newClient(t, e)
	c.web.Offline = true
	c.web.Transport = func() http.RoundTripper { panic("a request while offline") }
	return c
}

func TestCacheAndOffline(t *testing.T) {
	var status, bodies atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case status.Load() != 0:
			w.WriteHeader(int(status.Load()))
		case r.Header.Get("If-None-Match") == `"v1"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			bodies.Add(1)
			w.Header().Set("ETag", `"v1"`)
			onePackage(distAt("/a.tgz"))(w, r)
		}
	})
	e := env{"NPM_CONFIG_REGISTRY": server.URL, "VETGATE_CACHE_DIR": t.TempDir()}
	wantFetch(t, offline(t, e), "npm:a", remote.ErrOffline)
	mustResolve(t, newClient(t, e), "npm:a")
	wantFetch(t, offline(t, e), "npm:a", remote.ErrOffline)
	wantFetch(t, newClient(t, e), "npm:a", nil)
	wantFetch(t, newClient(t, e), "npm:a", nil)
	if bodies.Load() != 2 {
		t.Errorf("%d bodies were sent, want the record and the tarball once each", bodies.Load())
	}
	wantFetch(t, offline(t, e), "npm:a", nil)
	wantFetch(t, offline(t, e), "npm:a@2.0.0", remote.ErrOffline)
	wantFetch(t, offline(t, env{"NPM_CONFIG_REGISTRY": server.URL + "/other", "VETGATE_CACHE_DIR": e["VETGATE_CACHE_DIR"]}), "npm:a", remote.ErrOffline)

	status.Store(http.StatusBadGateway)
	wantFetch(t, newClient(t, e), "npm:a", remote.ErrUnreachable)
	status.Store(http.StatusNotFound)
	wantFetch(t, newClient(t, e), "npm:a", remote.ErrNotFound)
	wantFetch(t, offline(t, e), "npm:a", remote.ErrOffline)
}

func TestPyPIOffline(t *testing.T) {
	index := registrytest.StartPyPI(t)
	index.Publish(registrytest.File{Project: "a", Version: "1", Name: "a-1-py3-none-any.whl", Data: []byte(payload), Summary: "x"})
	e := env{"PIP_INDEX_URL": index.URL, "VETGATE_CACHE_DIR": t.TempDir()}
	wantFetch(t, newClient(t, e), "pypi:a", nil)
	wantFetch(t, offline(t, e), "pypi:a", nil)
	if mustResolve(t, offline(t, e), "pypi:a").ManifestPartial {
		t.Error("the metadata was not cached")
	}
}

func TestDamagedEntryIsAMiss(t *testing.T) {
	e := env{"NPM_CONFIG_REGISTRY": serve(t, onePackage(distAt("/a.tgz"))).URL, "VETGATE_CACHE_DIR": t.TempDir()}
	for _, kind := range []string{"files", "records"} {
		wantFetch(t, newClient(t, e), "npm:a", nil)
		entries, _ := filepath.Glob(filepath.Join(e["VETGATE_CACHE_DIR"], "registry", "*", kind, "*"))
		data, _ := os.ReadFile(entries[0])
		if err := os.WriteFile(entries[0], append(data, ' '), 0o600); err != nil {
			t.Fatal(err)
		}
		wantFetch(t, offline(t, e), "npm:a", remote.ErrOffline)
		wantFetch(t, newClient(t, e), "npm:a", nil)
		wantFetch(t, offline(t, e), "npm:a", nil)
	}
}

func TestUnwritableCache(t *testing.T) {
	notAFolder := writeNpmrc(t, "")
	wantFetch(t, newClient(t, env{"NPM_CONFIG_REGISTRY": serve(t, onePackage(distAt("/a.tgz"))).URL, "VETGATE_CACHE_DIR": notAFolder}), "npm:a", nil)
}

func TestConcurrentRunsLeaveAWholePrivateCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	e := env{"NPM_CONFIG_REGISTRY": serve(t, onePackage(distAt("/a.tgz"))).URL, "VETGATE_CACHE_DIR": dir}
	clients := []*Client{newClient(t, e), newClient(t, e), newClient(t, e)}
	var wg sync.WaitGroup
	for i := range 24 {
		wg.Go(func() {
			t.Run("fetch", func(t *testing.T) { wantFetch(t, clients[i%len(clients)], "npm:a", nil) })
		})
	}
	wg.Wait()
	wantFetch(t, offline(t, e), "npm:a", nil)
	files := 0
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if !info.IsDir() {
			files++
		}
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	})
	if err != nil || files != 2 {
		t.Errorf("the cache holds %d files: %v", files, err)
	}
}
