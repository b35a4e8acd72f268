package registrytest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A File is one file of a PyPI release.
type File struct {
	Project  string // normalised
	Version  string
	Name     string // such as demo-1.0-py3-none-any.whl
	Data     []byte
	Summary  string
	Requires []string
	// Python is its Requires-Python, which the index repeats unless PythonIsUnlisted is set.
	Python           string
	PythonIsUnlisted bool
	Yanked           string // the reason
	Uploaded         time.Time
	// SHA256 replaces the true digest, to test a mismatch.
	SHA256 string
}

// PyPI serves the Simple API in JSON and HTML, core metadata for wheels, and the JSON API for a release.
type PyPI struct {
	// URL is the value for PIP_INDEX_URL.
	URL string
	// Status gives a project's status, such as "archived". It may be nil.
	Status func(project string) string

	mu       sync.Mutex
	files    []File
	htmlOnly bool
}

// StartPyPI serves an empty index until the test ends.
func StartPyPI(t *testing.T) *PyPI {
	t.Helper()
	p := &PyPI{}
	p.URL = Serve(t, p) + "/simple/"
	return p
}

func (p *PyPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /simple/{project}/{$}", p.serveProject)
	mux.HandleFunc("GET /pypi/{project}/{version}/json", p.serveRelease)
	mux.HandleFunc("GET /files/{name}", p.serveFile)
	mux.ServeHTTP(w, r)
}

// Publish adds files to the index, each in the place of any of its name.
func (p *PyPI) Publish(files ...File) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range files {
		p.files = append(slices.DeleteFunc(p.files, func(old File) bool { return old.Name == f.Name }), f)
	}
}

// HTMLOnly makes the Simple API answer in HTML, as older mirrors do.
func (p *PyPI) HTMLOnly() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.htmlOnly = true
}

func (p *PyPI) serveProject(w http.ResponseWriter, r *http.Request) {
	const simpleJSON = "application/vnd.pypi.simple.v1+json"
	files := slices.DeleteFunc(slices.Clone(p.files), func(f File) bool { return f.Project != r.PathValue("project") })
	status := ""
	if p.Status != nil {
		status = p.Status(r.PathValue("project"))
	}
	if len(files) == 0 && status == "" {
		http.NotFound(w, r)
		return
	}
	if p.htmlOnly || !strings.Contains(r.Header.Get("Accept"), simpleJSON) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintln(w, "<!DOCTYPE html><html><body>")
		for _, f := range files {
			fmt.Fprintln(w, f.anchor())
		}
		fmt.Fprintln(w, "</body></html>")
		return
	}
	entries := []object{}
	for _, f := range files {
		entries = append(entries, f.entry())
	}
	w.Header().Set("Content-Type", simpleJSON)
	Reply(w, object{"meta": object{"api-version": "1.0"}, "name": r.PathValue("project"), "project-status": object{"status": cmp.Or(status, "active")}, "files": entries})
}

func (p *PyPI) serveRelease(w http.ResponseWriter, r *http.Request) {
	var info object
	var urls []object
	for _, f := range p.files {
		if f.Project == r.PathValue("project") && f.Version == r.PathValue("version") {
			info = object{"name": f.Project, "version": f.Version, "summary": f.Summary, "requires_dist": f.Requires}
			urls = append(urls, object{"filename": f.Name, "upload_time_iso_8601": f.Uploaded})
		}
	}
	if info == nil {
		http.NotFound(w, r)
		return
	}
	Reply(w, object{"info": info, "urls": urls})
}

func (p *PyPI) serveFile(w http.ResponseWriter, r *http.Request) {
	for _, f := range p.files {
		switch r.PathValue("name") {
		case f.Name:
			_, _ = w.Write(f.Data)
			return
		case f.Name + ".metadata":
			_, _ = w.Write(f.metadata())
			return
		}
	}
	http.NotFound(w, r)
}

func (f File) entry() object {
	entry := object{"filename": f.Name, "url": "../../files/" + f.Name, "hashes": map[string]string{"sha256": f.sum()}, "yanked": false, "upload-time": f.Uploaded}
	if f.Python != "" && !f.PythonIsUnlisted {
		entry["requires-python"] = f.Python
	}
	if f.Yanked != "" {
		entry["yanked"] = f.Yanked
	}
	if strings.HasSuffix(f.Name, ".whl") {
		entry["core-metadata"] = map[string]string{"sha256": hexSum(f.metadata())}
	}
	return entry
}

func (f File) anchor() string {
	attrs := fmt.Sprintf(`href="../../files/%s#sha256=%s"`, html.EscapeString(f.Name), f.sum())
	if f.Python != "" && !f.PythonIsUnlisted {
		attrs += ` data-requires-python="` + html.EscapeString(f.Python) + `"`
	}
	if f.Yanked != "" {
		attrs += ` data-yanked="` + html.EscapeString(f.Yanked) + `"`
	}
	if strings.HasSuffix(f.Name, ".whl") {
		attrs += ` data-core-metadata="sha256=` + hexSum(f.metadata()) + `"`
	}
	return "<a " + attrs + ">" + html.EscapeString(f.Name) + "</a><br>"
}

func (f File) metadata() []byte {
	text := fmt.Appendf(nil, "Metadata-Version: 2.1\nName: %s\nVersion: %s\nSummary: %s\n", f.Project, f.Version, f.Summary)
	if f.Python != "" {
		text = fmt.Appendf(text, "Requires-Python: %s\n", f.Python)
	}
	for _, requirement := range f.Requires {
		text = fmt.Appendf(text, "Requires-Dist: %s\n", requirement)
	}
	return text
}

// Packed returns the file with the contents that its name calls for, and the given files in it. A source
// archive has its own build backend, which only hands over such a wheel.
func (f File) Packed(tb testing.TB, files map[string]string) File {
	tb.Helper()
	stem := strings.ReplaceAll(f.Project, "-", "_") + "-" + f.Version
	all := map[string]string{
		stem + ".dist-info/METADATA": string(f.metadata()),
		stem + ".dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		stem + ".dist-info/RECORD":   "",
	}
	maps.Copy(all, files)
	if f.Data = Wheel(tb, all); strings.HasSuffix(f.Name, ".whl") {
		return f
	}
	wheel := stem + "-py3-none-any.whl"
	all = map[string]string{
		"PKG-INFO": string(f.metadata()), wheel: string(f.Data),
		"pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
		"backend.py":     fmt.Sprintf("import shutil\ndef build_wheel(to, *_, **__):\n    shutil.copy(%q, to)\n    return %[1]q\n", wheel),
	}
	f.Data = Tarball(tb, all)
	return f
}

func (f File) sum() string { return cmp.Or(f.SHA256, hexSum(f.Data)) }

func hexSum(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
