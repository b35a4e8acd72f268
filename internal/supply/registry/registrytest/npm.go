package registrytest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"
	"time"
)

// NPM is a small stand-in for an npm registry, for tests that need no Verdaccio.
type NPM struct {
	// URL is the value for NPM_CONFIG_REGISTRY.
	URL string

	mu         sync.Mutex
	packuments map[string]*packument
	replies    map[string][]byte // by path
}

// StartNPM serves an empty registry until the test ends.
func StartNPM(t *testing.T) *NPM {
	t.Helper()
	n := &NPM{packuments: map[string]*packument{}, replies: map[string][]byte{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.mu.Lock()
		body, ok := n.replies[r.URL.Path]
		n.mu.Unlock()
		if !ok {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(body)
	}))
	t.Cleanup(server.Close)
	n.URL = server.URL
	return n
}

type packument struct {
	Name     string               `json:"name"`
	Tags     map[string]string    `json:"dist-tags"`
	Versions map[string]any       `json:"versions"`
	Time     map[string]time.Time `json:"time,omitempty"`
}

// Publish adds the package in tarball, with no date, and tags it latest.
func (n *NPM) Publish(t *testing.T, tarball []byte) {
	t.Helper()
	n.PublishAt(t, tarball, time.Time{}, "latest")
}

// PublishAt adds the package in tarball, with a date and tags.
func (n *NPM) PublishAt(t *testing.T, tarball []byte, date time.Time, tags ...string) {
	t.Helper()
	p := readPackage(t, n.URL, tarball)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.packuments[p.name] == nil {
		n.packuments[p.name] = &packument{p.name, map[string]string{}, map[string]any{}, map[string]time.Time{}}
	}
	doc := n.packuments[p.name]
	if doc.Versions[p.version] = p.record; !date.IsZero() {
		doc.Time[p.version] = date
	}
	for _, tag := range tags {
		doc.Tags[tag] = p.version
	}
	encoded, err := json.Marshal(doc)
	must(t, err)
	n.replies["/"+p.name], n.replies[p.path] = encoded, tarball
}

type npmPackage struct {
	name, version string
	path          string         // of the tarball, below the registry
	record        map[string]any // package.json with dist added
}

func readPackage(t *testing.T, registryURL string, tarball []byte) npmPackage {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	must(t, err)
	var p npmPackage
	for members := tar.NewReader(unzipped); p.record == nil; {
		header, err := members.Next()
		if err != nil {
			t.Fatalf("looking for package.json in the tarball: %v", err)
		}
		if ok, _ := path.Match("*/package.json", header.Name); ok {
			must(t, json.NewDecoder(members).Decode(&p.record))
		}
	}
	p.name, _ = p.record["name"].(string)
	p.version, _ = p.record["version"].(string)
	p.path = fmt.Sprintf("/%s/-/%s-%s.tgz", p.name, path.Base(p.name), p.version)
	sum := sha512.Sum512(tarball)
	p.record["dist"] = map[string]string{
		"tarball":   registryURL + p.path,
		"integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
		"shasum":    fmt.Sprintf("%x", sha1.Sum(tarball)),
	}
	return p
}
