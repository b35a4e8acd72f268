package registry

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/remote"
)

func inBothFormats(t *testing.T, test func(*testing.T, *registrytest.PyPI, *Client)) {
	t.Helper()
	for _, format := range []string{"json", "html"} {
		t.Run(format, func(t *testing.T) {
			index := registrytest.StartPyPI(t)
			if format == "html" {
				index.HTMLOnly()
			}
			test(t, index, newClient(t, env{"PIP_INDEX_URL": index.URL}))
		})
	}
}

func TestPyPIPicksAsPipDoes(t *testing.T) {
	inBothFormats(t, func(t *testing.T, index *registrytest.PyPI, c *Client) {
		t.Helper()
		for version, yanked := range map[string]string{"1": "", "1.2": "", "1.10": "", "1.10.post1": "", "2": "", "2.1": "leaks", "3.0rc1": "", "4.0.dev1": "bad"} {
			index.Publish(registrytest.File{Project: "my-tool", Version: version, Name: "my_tool-" + version + "-py3-none-any.whl", Yanked: yanked})
		}
		wantVersions(t, c, "pypi:My._Tool", map[string]string{
			"": "2", "[cli]<2": "1.10.post1", "==1.10": "1.10", "==1.0.0": "1", "==1.0.0.*": "1", "!=1.2.3.*": "2", "~=1.2.0": "1.2", "~=1.2": "1.10.post1",
			">=1,!=2.*": "1.10.post1", ">=1.0a1": "3.0rc1", ">2": "3.0rc1", "==3.0RC1": "3.0rc1", "===1.2": "1.2",
			"==2.1": "2.1", "==2.1.*": "2.1", ">=2.1,<3": "2.1", "==9": "", "-missing": "",
		})
		if rel := mustResolve(t, c, "pypi:my-tool==2.1"); rel.Deprecated != "leaks" || rel.Name != "my-tool" {
			t.Errorf("got %+v", rel)
		}
	})
}

func TestPyPIRoundTrip(t *testing.T) {
	inBothFormats(t, func(t *testing.T, index *registrytest.PyPI, c *Client) {
		t.Helper()
		wheel := registrytest.Wheel(t, map[string]string{"a.py": ""})
		file := registrytest.File{Project: "a", Version: "1.0", Name: "a-1.0.tar.gz", Data: wheel, Summary: `Says "hi"`, Requires: []string{"mcp>=1"}, Uploaded: time.Unix(1e9, 0)}
		index.Publish(file)
		sdist := mustResolve(t, c, "pypi:a")
		file.Name = "a-1.0-py3-none-any.whl"
		index.Publish(file)
		rel := mustResolve(t, c, "pypi:a")

		const want = "[project]\nname = 'a'\nversion = '1.0'\ndescription = 'Says \"hi\"'\ndependencies = [\n  'mcp>=1'\n]\n"
		if string(rel.Manifest) != want || string(sdist.Manifest) != want || rel.ManifestPartial {
			t.Errorf("the manifests are\n%s\n%s", rel.Manifest, sdist.Manifest)
		}
		if rel.Filename != file.Name || !slices.Equal(rel.OtherFiles, []string{"a-1.0.tar.gz"}) || !sdist.Published.Equal(file.Uploaded) {
			t.Errorf("got %+v and %+v", rel, sdist)
		}
		if !slices.Equal(wantFetch(t, c, "pypi:a", nil), wheel) {
			t.Error("the download differs")
		}
		index.Publish(registrytest.File{Project: "b", Version: "1", Name: "b-1.zip", SHA256: strings.Repeat("0", 64)})
		wantFetch(t, c, "pypi:b", remote.ErrDigest)
	})
}

func TestPyPIFileOrder(t *testing.T) {
	bestFirst := []string{
		"a_b-1.0-cp313-cp313-manylinux_2_17_x86_64.manylinux2014_x86_64.whl",
		"a_b-1.0-cp39-abi3-manylinux2014_x86_64.whl",
		"a_b-1.0-10-py3-none-any.whl",
		"a_b-1.0-9-py3-none-any.whl",
		"A.B-1.0-py2.py3-none-any.whl",
		"a-b-1.0.tar.gz",
		"a_b-1.0-py2-none-any.whl",
		"a_b-1.0-cp313-cp313-win_amd64.whl",
	}
	files := []indexFile{{name: "other-9.0.tar.gz"}, {name: "a_b-9.0.exe"}, {name: "a_b-nine.zip"}, {name: "a_b-9.0-any.whl"}, {name: "a_b-9-py3-no/ne-any.whl"}}
	for _, name := range slices.Backward(bestFirst) {
		files = append(files, indexFile{name: name})
		if name == "a_b-1.0-py2-none-any.whl" {
			continue // it ties with the other foreign wheel
		}
		if got, _ := pickFiles(candidates("a-b", files), "a-b", requirement{}, Choice{Runtimes: []string{"3.13"}, Platform: Platform{OS: "linux", Arch: "amd64"}}); got[len(got)-1].name != name {
			t.Errorf("picked %q, want %q", got[len(got)-1].name, name)
		}
	}
}

func TestPyPIOddPages(t *testing.T) {
	for _, tc := range []struct {
		contentType, body string
		want              error
	}{
		{simpleJSON, `{"project-status":{"status":"quarantined"},"files":[]}`, ErrQuarantined},
		{"text/html", `<meta name="pypi:project-status" content="quarantined">`, ErrQuarantined},
		{"text/html", `<a href="/login">Sign in</a>`, remote.ErrUnreachable},
		{simpleJSON, `{}`, remote.ErrUnreachable},
		{"text/html", `<a href="a-1.zip#md5=d41d8cd98f00b204e9800998ecf8427e">a-1.zip</a>`, remote.ErrDigest},
		{"text/html", `<a href="a-1.zip" data-yanked>a-1.zip</a>`, remote.ErrDigest},
		{"text/plain", `{"project-status":{"status":"quarantined"}}`, ErrQuarantined},
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", tc.contentType)
			fmt.Fprint(w, tc.body)
		})
		wantFetch(t, newClient(t, env{"PIP_INDEX_URL": server.URL + "/simple"}), "pypi:a", tc.want)
	}
}

func TestPyPIWithOnlyTheJSONAPI(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/pypi/a/json" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"info":{},"releases":{"1":[{"filename":"a-1.zip","url":"/a-1.zip"}],"2":[{"filename":"a-2.zip","url":"/a-2.zip","yanked":true}]}}`)
	})
	c := newClient(t, env{"PIP_INDEX_URL": server.URL + "/simple"})
	wantVersions(t, c, "pypi:a", map[string]string{"": "1", ">1": "2", "==3": "", "b": ""})
}

func TestPyPIIndexWithoutMetadata(t *testing.T) {
	for status, want := range map[int]error{http.StatusNotFound: nil, http.StatusBadRequest: nil, http.StatusBadGateway: remote.ErrUnreachable} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != secret {
				t.Errorf("%s has no password", r.URL)
			}
			if r.URL.Path != "/simple/a/" {
				w.WriteHeader(status)
				return
			}
			fmt.Fprint(w, `<a href="a-1.zip">a-1.zip</a>`)
		})
		rel, err := resolve(t, newClient(t, env{"UV_INDEX_URL": strings.Replace(server.URL, "//", "//me:"+secret+"@", 1) + "/simple"}), "pypi:a")
		if !errors.Is(err, want) || err == nil && (!rel.ManifestPartial || strings.Contains(rel.URL, secret)) {
			t.Errorf("HTTP %d gives %+v, %v", status, rel, err)
		}
	}
}

func TestCoreMetadataEndsAtTheBlankLine(t *testing.T) {
	got := parseCoreMetadata([]byte("summary: one\r\n two\r\nRequires-Dist: a\rREQUIRES-DIST: b\r\n\r\nRequires-Dist: prose\r\n"))
	if got.Description != "one two" || !slices.Equal(got.Dependencies, []string{"a", "b"}) {
		t.Errorf("got %+v", got)
	}
}
