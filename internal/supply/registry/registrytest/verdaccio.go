package registrytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// With no uplinks, Verdaccio never leaves the machine.
const verdaccioConfig = `storage: ./storage
max_body_size: 200mb
web: {enable: false}
auth:
  htpasswd: {file: ./htpasswd}
uplinks: {}
packages:
  '@private/*': {access: $authenticated, publish: $authenticated}
  '**': {access: $all, publish: $authenticated}
log: {type: stdout, format: pretty, level: warn}
`

// Verdaccio is a real npm registry. Packages in the scope @private need Token; anyone may read the rest.
type Verdaccio struct {
	// URL is the value for NPM_CONFIG_REGISTRY.
	URL   string
	Token string

	storage string
	client  http.Client
}

// StartVerdaccio runs $VERDACCIO, or else verdaccio from PATH, until the test ends.
func StartVerdaccio(t *testing.T) *Verdaccio {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("VERDACCIO"), "verdaccio"))
	if err != nil {
		t.Fatalf("%v; run npm install --global verdaccio@6.8.0, or set VERDACCIO to its path", err)
	}
	dir := t.TempDir()
	config := filepath.Join(dir, "config.yaml")
	must(t, os.WriteFile(config, []byte(verdaccioConfig), 0o600))
	address := freeAddress(t)

	var output bytes.Buffer // read only after the process has ended
	cmd := exec.Command(program, "--config", config, "--listen", address)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	cmd.Stdout, cmd.Stderr = &output, &output
	must(t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
		if t.Failed() {
			t.Logf("verdaccio wrote:\n%s", &output)
		}
	})
	waitUntilListening(t, address, exited)

	// An empty Transport ignores proxy variables.
	v := &Verdaccio{URL: "http://" + address, storage: filepath.Join(dir, "storage"), client: http.Client{Transport: &http.Transport{}, Timeout: time.Minute}}
	var login struct{ Token string }
	must(t, json.Unmarshal(v.put(t, "/-/user/org.couchdb.user:tester", map[string]string{"name": "tester", "password": "not-a-secret"}), &login))
	v.Token = login.Token
	return v
}

// Publish uploads tarball as npm publish does, and tags it latest.
func (v *Verdaccio) Publish(t *testing.T, tarball []byte) {
	t.Helper()
	p := releaseIn(t, tarball)
	p.Record["dist"] = p.dist(v.URL)
	v.put(t, "/"+strings.Replace(p.Name, "/", "%2f", 1), map[string]any{
		"_id":          p.Name,
		"name":         p.Name,
		"dist-tags":    map[string]string{"latest": p.Version},
		"versions":     map[string]any{p.Version: p.Record},
		"_attachments": map[string]any{path.Base(p.path()): map[string]any{"content_type": "application/octet-stream", "data": tarball, "length": len(tarball)}},
	})
}

// Backdate makes a package, and all of its releases so far, days old. Verdaccio dates what it is sent itself.
func (v *Verdaccio) Backdate(t *testing.T, name string, days int) {
	t.Helper()
	file := filepath.Join(v.storage, name, "package.json")
	data, err := os.ReadFile(file)
	must(t, err)
	var packument map[string]any
	must(t, json.Unmarshal(data, &packument))
	times, _ := packument["time"].(map[string]any)
	for key := range times {
		times[key] = time.Now().UTC().AddDate(0, 0, -days)
	}
	data, err = json.Marshal(packument)
	must(t, err)
	must(t, os.WriteFile(file, data, 0o600))
}

// Npmrc writes a file that holds Token and returns its path, for NPM_CONFIG_USERCONFIG.
func (v *Verdaccio) Npmrc(t *testing.T) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "npmrc")
	must(t, os.WriteFile(file, []byte("registry="+v.URL+"\n"+strings.TrimPrefix(v.URL, "http:")+`/:_authToken="`+v.Token+"\"\n"), 0o600))
	return file
}

func (v *Verdaccio) put(t *testing.T, target string, body any) []byte {
	t.Helper()
	data, err := json.Marshal(body)
	must(t, err)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPut, v.URL+target, bytes.NewReader(data))
	must(t, err)
	req.Header.Set("Content-Type", "application/json")
	if v.Token != "" {
		req.Header.Set("Authorization", "Bearer "+v.Token)
	}
	resp, err := v.client.Do(req)
	must(t, err)
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	must(t, err)
	if resp.StatusCode != http.StatusCreated {
		t.Fatalf("PUT %s: %s: %s", target, resp.Status, reply)
	}
	return reply
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func waitUntilListening(t *testing.T, address string, exited <-chan struct{}) {
	t.Helper()
	deadline := time.After(90 * time.Second)
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			return
		}
		select {
		case <-exited:
			t.Fatal("verdaccio exited before it listened")
		case <-deadline:
			t.Fatal("verdaccio did not listen in time")
		case <-time.After(100 * time.Millisecond):
		}
	}
}
