package gitrepo

import (
	"io/fs"
	"strings"
	"testing"
)

func FuzzAddressAndListing(f *testing.F) {
	id := strings.Repeat("a", 40)
	for _, seed := range []string{
		"git+https://u:p@git.example/a/b.git#v1:c/d",
		"git@git.example:a/b.git",
		"https://github.com/a/b/tree/main/c",
		"040000 tree " + id + " -\ta\x00100644 blob " + id + " 1\ta/b\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if a, ok, err := Parse(s); ok && err == nil && strings.HasPrefix(a.String(), "-") {
			t.Fatalf("%q would pass for an option", a)
		}
		root, err := parseListing(strings.NewReader(s))
		if err != nil {
			return
		}
		for n := range root.descendants {
			if !fs.ValidPath(strings.ToValidUTF8(n.pathFrom(root), "?")) {
				t.Fatalf("%q is no clean path", n.pathFrom(root))
			}
		}
	})
}
