// Package supplytest serves an npm registry, a Python index, an OSV database
// and a model hub on loopback, from a short description.
//
// A description maps names to texts of "key: value" lines. All keys are optional.
//
//	npm:NAME@VERSION, pypi:NAME==VERSION
//	    age: DAYS, or "unknown"; 400 by default
//	    deprecated: NOTICE (on PyPI, why it was yanked)
//	    needs: NAME@RANGE, or a PEP 508 requirement; repeatable
//	    optional, peer: NAME@RANGE; repeatable
//	    publisher: ACCOUNT, or "trusted"
//	    platform: TAG, a wheel's; "any" by default
//	    description, mcpName: TEXT
//	    and then any files of the package, each after a line "-- PATH --"
//	npm:NAME, pypi:NAME
//	    status: unpublished, quarantined, archived, or an HTTP status
//	osv:ID, whose text may instead be the record's JSON
//	    affects: npm:NAME 1.0.0 1.2.0..1.3.0 2.0.0..  (versions and ranges); repeatable
//	    severity: HIGH, or a CVSS vector
//	    summary, withdrawn, aliases: TEXT
//	hf:OWNER/NAME
//	    files: NAME NAME
//	    commit, gated, disabled, token: TEXT
//	down
//	    the services that answer 503, of npm, pypi, osv and hub
//
// Any other name is ignored.
package supplytest

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
)

// A release's age is counted back from the real day, but an image's end of life is a date.
func init() { fingerprints.LastDay = "2027-01-01" }

// A World is the running services. It is safe for concurrent use.
type World struct {
	// URL is where they are, under /npm, /pypi, /osv and /hub.
	URL string

	tb       testing.TB
	mu       sync.Mutex
	entries  map[string]entry
	npm      registrytest.NPM
	pypi     registrytest.PyPI
	latest   map[string]string // the tagged version of each npm package
	requests []string
}

// Start serves a description until the test ends.
func Start(tb testing.TB, description map[string]string) *World {
	tb.Helper()
	w := &World{tb: tb, entries: map[string]entry{}, latest: map[string]string{}}
	w.pypi.Status = func(project string) string { return w.entries["pypi:"+project].get("status") }
	mux := http.NewServeMux()
	mux.Handle("GET /npm/", w.withStatus("npm", &w.npm))
	mux.Handle("GET /pypi/", w.withStatus("pypi", &w.pypi))
	mux.HandleFunc("POST /osv/v1/query", w.serveQuery)
	mux.HandleFunc("POST /osv/v1/querybatch", w.serveBatch)
	mux.HandleFunc("GET /osv/v1/vulns/{id}", w.serveAdvisory)
	mux.HandleFunc("GET /hub/api/models/{name...}", w.serveModel)
	w.URL = registrytest.Serve(tb, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.requests = append(w.requests, r.URL.Path)
		if service, _, _ := strings.Cut(r.URL.Path[1:], "/"); slices.Contains(strings.Fields(w.entries["down"].text), service) {
			out.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(out, r)
	}))
	w.Add(description)
	return w
}

// Env returns the variables that lead to the services.
func (w *World) Env() map[string]string {
	return map[string]string{
		"NPM_CONFIG_REGISTRY": w.URL + "/npm/", "PIP_INDEX_URL": w.URL + "/pypi/simple/", "VETGATE_OSV_URL": w.URL + "/osv", "HF_ENDPOINT": w.URL + "/hub",
	}
}

// Add adds to the description. An entry replaces an earlier one of its name.
func (w *World) Add(description map[string]string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.npm.URL = w.URL + "/npm" // which a proxy may have taken over
	for _, name := range slices.Sorted(maps.Keys(description)) {
		w.entries[name] = parseEntry(description[name])
		w.publish(name, w.entries[name])
	}
}

// Requests counts the requests so far whose path starts with prefix, such as "/osv/v1/querybatch" or "".
func (w *World) Requests(prefix string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(w.requests), func(path string) bool { return !strings.HasPrefix(path, prefix) }))
}

type entry struct {
	text   string
	values map[string][]string
	files  map[string]string
}

func parseEntry(text string) entry {
	e, parsed := entry{text, map[string][]string{}, map[string]string{}}, txtar.Parse([]byte(text))
	for line := range strings.Lines(string(parsed.Comment)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		e.values[key] = append(e.values[key], strings.TrimSpace(value))
	}
	for _, f := range parsed.Files {
		e.files[f.Name] = string(f.Data)
	}
	return e
}

func (e entry) get(key string) string { return strings.Join(e.values[key], " ") }

type object = map[string]any
