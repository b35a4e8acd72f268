package registrytest

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"path"
	"sync"
	"testing"
	"time"

	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/format/digest"
)

// NPM is a small stand-in for an npm registry, for tests that need no Verdaccio.
type NPM struct {
	// URL is the value for NPM_CONFIG_REGISTRY.
	URL string

	mu       sync.Mutex
	releases []Release
}

// A Release is one version of an npm package.
type Release struct {
	Name, Version string
	// Record is what the registry says of it, but for dist.
	Record  map[string]any
	Tarball []byte
	// Date may be zero.
	Date time.Time
	// Tags move to it from any earlier release.
	Tags []string
}

// StartNPM serves an empty registry until the test ends.
func StartNPM(t *testing.T) *NPM {
	t.Helper()
	n := &NPM{}
	n.URL = Serve(t, n)
	return n
}

// Publish adds the package in tarball, with no date, and tags it latest.
func (n *NPM) Publish(t *testing.T, tarball []byte) {
	t.Helper()
	n.PublishAt(t, tarball, time.Time{}, "latest")
}

// PublishAt adds the package in tarball, with a date and tags.
func (n *NPM) PublishAt(t *testing.T, tarball []byte, date time.Time, tags ...string) {
	t.Helper()
	r := releaseIn(t, tarball)
	r.Date, r.Tags = date, tags
	n.Add(r)
}

// Add publishes a release, in the place of any of its name and version.
func (n *NPM) Add(r Release) {
	n.mu.Lock()
	defer n.mu.Unlock()
	r.Record["dist"] = r.dist(n.URL)
	n.releases = append(n.releases, r)
}

func (n *NPM) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	versions, times, tags := object{}, object{}, object{}
	var tarball []byte
	for _, r := range n.releases {
		switch request.URL.Path {
		case r.path():
			tarball = r.Tarball
		case "/" + r.Name:
			if versions[r.Version] = r.Record; !r.Date.IsZero() {
				times[r.Version] = r.Date
			}
			for _, tag := range r.Tags {
				tags[tag] = r.Version
			}
		}
	}
	switch {
	case tarball != nil:
		_, _ = w.Write(tarball)
	case len(versions) > 0:
		Reply(w, object{"name": request.URL.Path[1:], "dist-tags": tags, "versions": versions, "time": times})
	default:
		http.NotFound(w, request)
	}
}

func (r Release) path() string {
	return fmt.Sprintf("/%s/-/%s-%s.tgz", r.Name, path.Base(r.Name), r.Version)
}

func (r Release) dist(registryURL string) object {
	return object{"tarball": registryURL + r.path(), "integrity": digest.Of("sha512", r.Tarball).SRI(), "shasum": fmt.Sprintf("%x", sha1.Sum(r.Tarball))}
}

// releaseIn goes by the tarball's package.json.
func releaseIn(t *testing.T, tarball []byte) Release {
	t.Helper()
	r := Release{Tarball: tarball}
	for member, err := range archive.Members("package.tgz", tarball, math.MaxInt32) {
		must(t, err)
		if ok, _ := path.Match("*/package.json", member.Name); ok {
			must(t, json.NewDecoder(member.Content).Decode(&r.Record))
			r.Name, r.Version = fmt.Sprint(r.Record["name"]), fmt.Sprint(r.Record["version"])
			return r
		}
	}
	t.Fatal("the tarball has no package.json")
	return r
}
