package registry

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/format/digest"
)

func npmServing(t *testing.T, body string) *Client {
	t.Helper()
	return newClient(t, env{"NPM_CONFIG_REGISTRY": serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }).URL})
}

func TestNPMPicksAsNpmDoes(t *testing.T) {
	wantVersions(t, npmServing(t, `{"dist-tags":{"latest":"1.2.0","next":"3.0.0-rc.1","beta":"0.9.0","v2-lts":"2.0.0","xenial":"0.9.0"},"versions":{
		"0.9.0":{"deprecated":"old"},"1.0.0":{},"1.2.0":{"deprecated":""},"1.10.0":{},"2.0.0":{},"2.1.0":{"deprecated":true},"3.0.0-rc.1":{},"junk":{}}}`),
		"npm:a", map[string]string{
			"": "1.2.0", "@*": "1.2.0", "@^1.0.0": "1.2.0", "@1": "1.2.0", "@>1.2": "2.0.0", "@>1.2.0 <2": "1.10.0", "@~1.0": "1.0.0",
			"@2.x": "2.0.0", "@2.1.0": "2.1.0", "@v1.0.0": "1.0.0", "@=1.0.0+b": "1.0.0", "@<1": "0.9.0", "@0.1.0 - 1.1": "1.0.0",
			"@next": "3.0.0-rc.1", "@beta": "0.9.0", "@v2-lts": "2.0.0", "@xenial": "0.9.0", "@^3.0.0-rc.0": "3.0.0-rc.1",
			"@01.10.0": "1.10.0", "@3.0.0rc.1": "3.0.0-rc.1", "@>=3": "", "@9.9.9": "", "@nightly": "",
		})
	wantVersions(t, npmServing(t, `{"dist-tags":{"latest":"2.0.0"},"versions":{"1.0.0":{},"2.0.0":{"deprecated":"broken"}}}`),
		"npm:a", map[string]string{"": "1.0.0", "@latest": "2.0.0"})
	wantVersions(t, npmServing(t, `{"dist-tags":{"latest":"0.0.1-security"},"versions":{"0.0.1-security":{}}}`),
		"npm:a", map[string]string{"": "0.0.1-security"})
}

func TestNPMRoundTrip(t *testing.T) {
	npm := registrytest.StartNPM(t)
	tarball := registrytest.Tarball(t, map[string]string{"package.json": `{"name":"@s/a","version":"1.0.0","scripts":{"postinstall":"node x.js"}}`})
	npm.Publish(t, tarball)
	c := newClient(t, env{"npm_config_registry": npm.URL})
	rel := mustResolve(t, c, "npm:@s/a")
	if rel.Filename != "a-1.0.0.tgz" || !strings.HasPrefix(rel.Integrity, "sha512-") || !bytes.Contains(rel.Manifest, []byte("\n    \"postinstall\": \"node x.js\"\n")) {
		t.Errorf("got %+v", rel)
	}
	if !bytes.Equal(wantFetch(t, c, "npm:@s/a", nil), tarball) {
		t.Error("the download differs")
	}
	wantFetch(t, c, "npm:missing", remote.ErrNotFound)
}

func TestNPMReadsExactKeys(t *testing.T) {
	rel := mustResolve(t, npmServing(t, `{"time":{"1.0.0":"2026-01-02T03:04:05.000Z"},
		"versions":{"1.0.0":{"deprecated":"use b","Deprecated":"","dist":{"tarball":"/real.tgz"},"Dist":{"tarball":"/decoy.tgz"}}}}`), "npm:a@1.0.0")
	if !strings.HasSuffix(rel.URL, "/real.tgz") || rel.Deprecated != "use b" || rel.Published.Day() != 2 {
		t.Errorf("got %+v", rel)
	}
}

func TestNPMDeepRecordDoesNotSwell(t *testing.T) {
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	if rel := mustResolve(t, npmServing(t, `{"versions":{"1.0.0":{"x":`+deep+`}}}`), "npm:a"); len(rel.Manifest) > 2*len(deep) {
		t.Errorf("the manifest has %d bytes", len(rel.Manifest))
	}
}

func TestNPMOddDocuments(t *testing.T) {
	for body, want := range map[string]error{
		`{"time":{"unpublished":{"time":"2020-01-01T00:00:00Z"}}}`: remote.ErrNotFound,
		`<html>Sign in</html>`:       remote.ErrUnreachable,
		`{"error":"maintenance"}`:    remote.ErrUnreachable,
		`{"versions":{"1.0.0":"x"}}`: remote.ErrUnreachable,
	} {
		wantFetch(t, npmServing(t, body), "npm:a", want)
	}
}

func TestNPMDigests(t *testing.T) {
	good, bad := []byte(payload), []byte("other")
	shasum := strings.TrimPrefix(digest.Of("sha1", good).Hex(), "sha1:")
	for dist, want := range map[string]error{
		`"shasum":"` + shasum + `"`: nil,
		`"integrity":"` + digest.Of("sha1", good).SRI() + " " + digest.Of("sha512", bad).SRI() + `"`: remote.ErrDigest,
		`"integrity":"sha512-short","shasum":"` + shasum + `"`:                                       remote.ErrDigest,
		`"size":1`: remote.ErrDigest,
	} {
		server := serve(t, onePackage(`"tarball":"/a.tgz",`+dist))
		wantFetch(t, newClient(t, env{"NPM_CONFIG_REGISTRY": server.URL}), "npm:a", want)
	}
}

func TestNPMMirrorPaths(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/mirror/@s%2fa" && r.RequestURI != "/mirror/@s/a/-/a.tgz" {
			t.Errorf("request for %s", r.RequestURI)
		}
		onePackage(distAt(npmRegistry+"@s/a/-/a.tgz"))(w, r)
	})
	wantFetch(t, newClient(t, env{"NPM_CONFIG_REGISTRY": server.URL + "/mirror"}), "npm:@s/a", nil)
}

func TestNPMTagsThatLeadToEachOtherEnd(t *testing.T) {
	c := npmServing(t, `{"dist-tags":{"latest":"1.0.0rc1","<=1.0.0rc1":"1.0.0rc1"},"time":{"1.0.0rc1":"2026-01-02T03:04:05Z"},"versions":{"1.0.0rc1":{}}}`)
	wantVersions(t, c.With(Choice{Installer: "npm", Cutoffs: []time.Time{time.Unix(1, 0)}}), "npm:a", map[string]string{"@latest": "1.0.0rc1"})
}
