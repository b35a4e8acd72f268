package registry

import (
	"testing"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// FuzzReaders gives the text to each reader of a registry's replies and an installer's settings.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		`a[b]>=1.0,!=1.*; (os_name == "nt" or extra == 'b') and python_version < "3.9"`,
		"@a:registry=https://a.example/${B}\n//a.example/:_authToken=\"c\" ; d",
		"[global]\nindex-url = https://a.example/simple\n[[index]]\nurl = 'https://a.example'",
		`<a href="../a-1.0.tar.gz#sha256=00" data-yanked>a-1.0.tar.gz</a>`,
		`{"files": [{"filename": "a-1.0-py3-none-any.whl", "url": "a", "hashes": {"sha256": "00"}}]}`,
		"Name: a\nSummary: b\n c\nRequires-Dist: d\n\ne",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		parseRequirement(s)
		evaluateMarker(s, []string{"b"})
		parseCoreMetadata([]byte(s))
		settings.PipIndexes(settings.PipConf("install", snippet(s)))
		settings.Yarnrc(snippet(s))
		unset := func(string) string { return "" }
		if reg, err := parseNpmrc(unset, snippet(s)).endpoint("@a/b", unset); err == nil && reg.Base.Host == "" {
			t.Fatalf("the registry %q has no host", reg.Base)
		}
		doc := remote.Document{URL: "https://a.example/simple/a/", Body: []byte(s)}
		parseSimpleHTML(doc)
		parseSimpleJSON(doc)
	})
}
