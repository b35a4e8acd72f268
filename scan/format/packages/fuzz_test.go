package packages_test

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"npx -y --package=@a/b@1 c", "uvx --from a[b]>=1 c", "docker run -it a.example/b:1@sha256:0", "docker pull @", "pip install -egit+https://a.example/b@c#egg=d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		packages.ParseCommand(words[0], words[1:])
		for _, word := range append(words, line) {
			for _, ecosystem := range []fact.Ecosystem{fact.NPM, fact.PyPI, fact.Image, packages.GoModule} {
				if q, ok := packages.Parse(ecosystem, word); ok && q.Name == "" {
					t.Fatalf("%q is taken for a package of %s, with no name", word, ecosystem)
				}
			}
		}
	})
}
