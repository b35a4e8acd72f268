//go:build linux

package corpus

import (
	"crypto/sha512"
	"encoding/base64"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var largeInputs = flag.String("large", "", "a `folder` of large inputs: folders to scan, and NAME-VERSION.tgz files from npm pack for the gate")

// BenchmarkLarge scans each large folder and gates each tarball, with nothing in the cache.
func BenchmarkLarge(b *testing.B) {
	inputs, err := os.ReadDir(*largeInputs)
	if err != nil {
		b.Skip("it needs -large: ", err)
	}
	vetgate, floor := build(b, "../cmd/vetgate"), build(b, "./floor")
	for _, input := range inputs {
		name, at := input.Name(), filepath.Join(*largeInputs, input.Name())
		switch {
		case strings.HasSuffix(name, ".tgz"):
			b.Run(name+"/gate", func(b *testing.B) { gateFirstTime(b, vetgate, at) })
		case input.IsDir():
			b.Run(name+"/floor", func(b *testing.B) { againstFloor(b, vetgate, floor, at) })
			b.Run(name+"/cores", func(b *testing.B) { onCores(b, vetgate, at) })
			b.Run(name+"/diff", func(b *testing.B) {
				diff := func() *exec.Cmd { return commandOf(vetgate, "diff", "--format", "json", at, at) }
				compare(b, "x-scan", func() *exec.Cmd { return scanOf(vetgate, at) }, diff)
			})
			if _, err := os.Stat(filepath.Join(at, "package.json")); err == nil {
				b.Run(name+"/eight-copies", func(b *testing.B) {
					one, eight := installed(b, at, 1), installed(b, at, 8)
					compare(b, "x-one", func() *exec.Cmd { return scanOf(vetgate, one) }, func() *exec.Cmd { return scanOf(vetgate, eight) })
				})
			}
		}
	}
}

// installed returns a project with so many copies of a package in its node_modules.
func installed(b *testing.B, source string, copies int) string {
	b.Helper()
	dir := b.TempDir()
	for i := range copies {
		if err := os.CopyFS(filepath.Join(dir, "node_modules", fmt.Sprint("copy", i)), os.DirFS(source)); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// gateFirstTime serves a tarball from loopback, without its dependencies.
func gateFirstTime(b *testing.B, vetgate, tarball string) {
	b.Helper()
	data, err := os.ReadFile(tarball)
	if err != nil {
		b.Fatal(err)
	}
	release := strings.TrimSuffix(filepath.Base(tarball), ".tgz")
	dash := max(strings.LastIndexByte(release, '-'), 0)
	name, version, sum := release[:dash], release[dash+1:], sha512.Sum512(data)
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/tarball":
			_, _ = w.Write(data)
		case "/npm/" + name:
			fmt.Fprintf(w, `{"name": %[1]q, "dist-tags": {"latest": %[2]q}, "time": {"created": "2020-01-01T00:00:00Z", %[2]q: "2025-01-01T00:00:00Z"},
				"versions": {%[2]q: {"name": %[1]q, "version": %[2]q, "dist": {"tarball": "http://%[3]s/tarball", "integrity": "sha512-%[4]s"}}}}`,
				name, version, r.Host, base64.StdEncoding.EncodeToString(sum[:]))
		case "/osv/v1/querybatch":
			fmt.Fprint(w, `{"results": [{}]}`)
		default:
			fmt.Fprint(w, "{}")
		}
	}))
	defer registry.Close()
	all := figures{}
	for b.Loop() {
		var report strings.Builder
		cmd := commandOf(vetgate, "gate", "--format", "json", "npm install "+name+"@"+version)
		cmd.Dir, cmd.Stdout = b.TempDir(), &report
		cmd.Env = []string{"HOME=" + cmd.Dir, "npm_config_registry=" + registry.URL + "/npm/", "VETGATE_OSV_URL=" + registry.URL + "/osv"}
		spent := measure(b, cmd)
		if !strings.Contains(report.String(), `"package.json"`) && !strings.Contains(report.String(), `"digest":"sha256:`) {
			b.Fatalf("the package was not read: %s", &report)
		}
		all.add("elapsed-ms", spent.elapsed)
		all.add("cpu-ms", spent.cpu)
		all.add("peak-MB", spent.peak)
	}
	all.report(b)
}
