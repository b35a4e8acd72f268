package registry

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/digest"
)

func TestMarkers(t *testing.T) {
	for marker, want := range map[string]likelihood{
		``:                           always,
		`extra == "Dev_Tools"`:       always,
		`'docs' == extra`:            never,
		`python_version >= "3.6"`:    always,
		`python_version<'3.11'`:      perhaps,
		`python_version < "3"`:       never,
		`sys_platform == "sunos5"`:   never,
		`os_name != "java"`:          always,
		`platform_machine == "i386"`: perhaps,
		`extra == "docs" and python_version > "3" or os_name != "java"`:   always,
		`extra == "docs" and (python_version > "3" or os_name != "java")`: never,
		`"linux" not in sys_platform and extra == "docs"`:                 never,
		`extra == "docs" nonsense`:                                        perhaps,
		strings.Repeat("(", 5000):                                         perhaps,
	} {
		if got := evaluateMarker(marker, []string{"dev-tools"}); got != want {
			t.Errorf("%.80s gives %d, want %d", marker, got, want)
		}
	}
}

func TestNPMDependencies(t *testing.T) {
	rel := mustResolve(t, npmServing(t, `{"versions":{"1.0.0":{
		"dependencies":{"alias":"npm:@s/real@^2","inside":"1","native":"1"},"bundleDependencies":["inside"],"optionalDependencies":{"native":"2"},
		"peerDependencies":{"host":"*","theme":"*"},"peerDependenciesMeta":{"theme":{"optional":true}},"devDependencies":{"tester":"1"}}}}`), "npm:a")
	var got []string
	for _, d := range rel.Dependencies(nil) {
		got = append(got, fmt.Sprint(d.Spec, " ", d.Optional))
	}
	if want := "npm:@s/real@^2 false, npm:host@* false, npm:inside@1 true, npm:native@2 true"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

// An index of the oldest kind gives neither dates nor dependencies.
func TestAPlainIndex(t *testing.T) {
	wheel := registrytest.Wheel(t, map[string]string{"a-1.dist-info/METADATA": "Name: a\nRequires-Dist: b[x] (>=2)\n"})
	c := newClient(t, env{"PIP_INDEX_URL": serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/simple/a/":
			fmt.Fprintf(w, `<a href="/a-1-py3-none-any.whl#%s">a</a>`, strings.Replace(digest.Of("sha256", wheel).Hex(), ":", "=", 1))
		case "/pypi/a/json":
			fmt.Fprint(w, `{"info":{},"releases":{"1":[{"filename":"a-1-py3-none-any.whl","upload_time_iso_8601":"2020-01-02T00:00:00Z"}]}}`)
		case "/a-1-py3-none-any.whl":
			_, _ = w.Write(wheel)
		default:
			http.NotFound(w, r)
		}
	}).URL + "/simple"})
	rel := mustResolve(t, c, "pypi:a")
	err := c.Unpack(t.Context(), rel)
	if needs := rel.Dependencies(nil); err != nil || rel.Published.Year() != 2020 || len(needs) != 1 || needs[0].String() != "pypi:b>=2" || needs[0].Extras[0] != "x" {
		t.Errorf("got %v, %v and %+v", err, rel.Published, needs)
	}
}

func TestANamedRegistryGetsNoToken(t *testing.T) {
	var sent string
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		sent = r.Header.Get("Authorization")
		onePackage("")(w, r)
	})
	c := newClient(t, withToken(t, server.URL))
	for index, isUsual := range map[string]bool{server.URL + "/": true, server.URL + "/other": false, strings.Replace(server.URL, "//", "//me:pw@", 1) + "/other": false} {
		if mustResolve(t, c.Via(index), "npm:a"); (sent != "") != isUsual || c.IsUsual(fact.NPM, "a", index) != isUsual {
			t.Errorf("%s was sent %q", index, sent)
		}
	}
}

func TestTheUsersPythonSettings(t *testing.T) {
	const index = "https://index.invalid/simple/"
	for _, c := range []struct{ file, content, want string }{
		{".config/pip/pip.conf", "\ufeff[global]\r\n# index-url = https://old.invalid\r\nIndex_URL = " + index + "\r\n", index},
		{".config/pip/pip.conf", "[global]\rindex-url = " + index + "\r", index},
		{".pip/pip.conf", "[install]\nindex-url:\n  " + index + "\n[global]\nindex-url = https://old.invalid\n", index},
		{".config/pip/pip.conf", "[global]\nextra-index-url = " + index + "\n", pypiIndex},
		{".config/pip/pip.conf", "[\x00\x00\x00\x00", "pip.conf"},
		{".config/uv/uv.toml", "[[index]]\nurl = 'https://extra.invalid'\n[[index]]\nurl = '" + index + "'\ndefault = true\n", index},
		{".config/uv/uv.toml", "[pip]\nindex-url = '" + index + "'\n", index},
		{".config/uv/uv.toml", "[[index", "uv.toml"},
	} {
		home := t.TempDir()
		file := filepath.Join(home, c.file)
		_ = os.MkdirAll(filepath.Dir(file), 0o700)
		if err := os.WriteFile(file, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		e, err := newClient(t, env{"HOME": home}).endpoint(fact.PyPI, "a")
		if err == nil && e.Base.String() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, %v", c.content, e, err)
		}
	}
}
