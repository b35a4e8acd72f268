package httpapi

import (
	"fmt"
	"strings"
	"testing"
)

const (
	asJSON = "Content-Type: application/json"
	asZip  = "Content-Type: application/zip"
	asForm = "Content-Type: multipart/form-data; boundary=B"
)

func formOf(names ...string) string {
	var form strings.Builder
	for _, name := range names {
		fmt.Fprintf(&form, "--B\r\nContent-Disposition: form-data; name=\"x\"; filename=%q\r\n\r\nbytes\r\n", name)
	}
	return form.String() + "--B--\r\n"
}

func TestRequests(t *testing.T) {
	s := start(t, nil)
	for _, c := range []struct {
		line, header, body string
		status             int
		want               string
	}{
		{"POST /check", asJSON, `{"command": "npm i x"}`, 200, `"source":"gate --format json --detached -","kind":"unknown","name":"npm i x"`},
		{"POST /check", "Content-Type: application/x-www-form-urlencoded", "\ufeff{\"command\":\r\n\"ls\"}\r\n", 200, `"name":"ls"`},
		{"POST /check", "Accept: text/html", `{"command": "<b>"}`, 200, ">&lt;b&gt;</bdi>"},
		{"POST /check", asJSON, `{"command": "crash"}`, 200, `"verdict":"REVIEW"`},
		{"POST /check", asJSON, `{"command": " "}`, 400, "the command is missing"},
		{"POST /check", asJSON, `{"command": ["ls"]}`, 400, "must be JSON"},
		{"POST /check", asJSON, `{"command": "ls", "dir": "/"}`, 400, "no other field"},
		{"POST /check", asJSON, `{"command": "ls"} {"command": "npm i x"}`, 400, "must be JSON"},
		{"POST /check", "Content-Type: text/plain", `{"command": "ls"}`, 415, "application/json"},

		{"POST /scan", asJSON, `{"target": "npm:x", "metadata_only": true}`, 200, "scan --format json --metadata-only -- npm:x"},
		{"POST /scan", "Accept: */*", `{"target": "pypi:x"}`, 200, "-- pypi:x"},
		{"POST /scan", asJSON, `{"target": "npm:refuse"}`, 400, `npm:refuse`},
		{"POST /scan", asJSON, `{"target": "."}`, 400, "npm:NAME or pypi:NAME"},
		{"POST /scan", asJSON, `{"target": "https://git.example/a.git"}`, 400, "--git-host"},
		{"POST /scan", asJSON, `{"target": "file:///srv/a.git"}`, 400, "npm:NAME or pypi:NAME"},
		{"POST /scan", asJSON, `{"target": "-"}`, 400, "npm:NAME or pypi:NAME"},
		{"POST /scan", asJSON, `{"target": " https://www.npmjs.com/package/x/v/1.0.0 "}`, 200, "-- npm:x@1.0.0"},
		{"POST /scan", asJSON, `{"target": "npm:x@file:../y"}`, 400, "not an npm version"},
		{"POST /scan", asJSON, `{"path": "."}`, 400, "no other field"},

		{"POST /scan", asZip, "bytes", 200, `"source":"upload","kind":"unknown","name":"bytes"`},
		{"POST /scan", asZip, "crash", 200, `"source":"upload","kind":"unknown","name":"","version":"","digest":""},"verdict":"REVIEW"`},
		{"POST /scan", asForm, formOf("", "../pdf.skill"), 200, `"source":"pdf.skill","kind":"unknown","name":"bytes"`},
		{"POST /scan", asForm, formOf("a.zip", "b.zip"), 400, "more than one file"},
		{"POST /scan", asForm, formOf(""), 400, "holds no file"},
		{"POST /scan", asForm, strings.TrimSuffix(formOf("a.zip"), "--B--\r\n"), 400, "malformed"},
		{"POST /scan", asZip, "", 400, "the body is empty"},
		{"POST /scan", "Content-Type: binary/octet-stream", "bytes", 200, `"name":"bytes"`},

		{"GET /healthz", "Accept: */*", "", 200, `{"status":"ok","version":"1.2.3"}`},
		{"GET /openapi.json", "Accept: */*", "", 200, `"openapi":"3.1.0"`},
		{"GET /openapi.yaml", "Accept: */*", "", 200, "openapi: 3.1.0"},
		{"GET /", "Accept: */*", "", 200, `id="access" hidden`},
		{"GET /scan", "Accept: */*", "", 405, "takes POST"},
		{"POST /healthz", "Accept: */*", "", 405, "takes GET"},
		{"GET /../server.go", "Accept: */*", "", 404, "nothing at this path"},
	} {
		header := s.send(c.line, c.body, c.header).expect(c.status, c.want)
		if !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s has the headers %v", c.line, header)
		}
	}
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	s := start(t, func(c *Config) { c.Hosts = []string{"vet.example"} })
	for headers, status := range map[string]int{
		"Host: LOCALHOST:1": 200,
		"Host: [::1]:1":     200,
		"Host: vet.example\nOrigin: https://vet.example": 200,
		"Origin: " + s.URL():                             200,
		"Host: rebound.example":                          403,
		"Host: 127.0.0.1.rebound.example":                403,
		"Origin: https://other.example":                  403,
		"Origin: http://127.0.0.1:1":                     403,
		"Origin: null":                                   403,
	} {
		t.Log(headers)
		s.send("POST /check", `{"command": "ls"}`, strings.Split(headers, "\n")...).expect(status)
		s.send("GET /healthz", "", strings.Split(headers, "\n")...).expect(status)
	}
}

func TestATokenIsNeededOnLoopbackToo(t *testing.T) {
	s := start(t, func(c *Config) { c.Token = "sesame" })
	for _, header := range []string{"Accept: */*", "Authorization: Bearer ", "Authorization: Bearer sesam", "Authorization: Basic sesame"} {
		if got := s.send("POST /scan", "bytes", header).expect(401); got.Get("WWW-Authenticate") != "Bearer" {
			t.Errorf("%s: got %v", header, got)
		}
	}
	s.send("POST /scan", "bytes", "Authorization: bearer sesame").expect(200)
	s.send("GET /healthz", "").expect(200)
	s.send("GET /", "").expect(200, `id="access">`)
}
