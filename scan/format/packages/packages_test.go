package packages_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
)

func TestParse(t *testing.T) {
	commit := strings.Repeat("a", 40)
	for _, c := range []struct {
		ecosystem  fact.Ecosystem
		spec, want string
	}{
		{fact.NPM, "@notes/mcp@1.2.0-rc.1", "npm @notes/mcp 1.2.0-rc.1 true"},
		{fact.NPM, "notes@1.2", "npm notes 1.2 false"},
		{fact.NPM, "alias@npm:notes@latest", "npm notes latest false"},
		{fact.NPM, "someone/notes#main", "remote someone/notes#main  false"},
		{fact.NPM, "github:someone/notes#" + commit, "remote github:someone/notes#" + commit + "  true"},
		{fact.NPM, "./notes", ""},
		{fact.NPM, "<package>", ""},
		{fact.NPM, "dist/notes.tgz", ""},
		{fact.PyPI, "notes-1.0-py3-none-any.whl", ""},
		{fact.PyPI, "notes @ https://files.invalid/notes.whl", "remote notes @ https://files.invalid/notes.whl  false"},
		{fact.PyPI, "notes[cli]==1.2 ; python_version > '3'", "pypi notes ==1.2 true"},
		{fact.PyPI, "notes==1.*", "pypi notes ==1.* false"},
		{fact.PyPI, "notes@1.2", "pypi notes 1.2 true"},
		{fact.Image, "registry.example:5000/notes", "image registry.example:5000/notes  false"},
		{fact.Image, "notes:1", "image notes 1 false"},
		{fact.Image, "notes:latest@sha256:00", "image notes latest true"},
		{packages.GoModule, "code.example/notes@v1.2.0", "go code.example/notes v1.2.0 true"},
	} {
		got := ""
		if q, ok := packages.Parse(c.ecosystem, c.spec); ok {
			got = fmt.Sprintf("%s %s %s %t", q.Ecosystem, q.Name, q.Version, q.Pinned)
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.spec, got, c.want)
		}
	}
}
