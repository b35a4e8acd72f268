package catalog

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

var commit = strings.Repeat("ab", 20)

func sourcesOf(t *testing.T, file string) (sources []Source) {
	t.Helper()
	c, err := Parse([]byte(strings.ReplaceAll(file, "COMMIT", commit)))
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range c.Entries {
		if e.Name == "notes" {
			sources = append(sources, e.Source)
		}
	}
	return sources
}

func pluginSource(t *testing.T, source string) Source {
	t.Helper()
	return sourcesOf(t, "\ufeff{\"metadata\": {\"pluginRoot\": \"./plugins\"},\r\n"+`"plugins": [{"name": "notes", "source": `+source+`}]}`)[0]
}

func TestPluginSources(t *testing.T) {
	for source, want := range map[string]Source{
		`"./"`:                               {Kind: Folder, Address: "."},
		`"./a/b/"`:                           {Kind: Folder, Address: "a/b"},
		`"notes"`:                            {Kind: Folder, Address: "plugins/notes"},
		`{"source": "local", "path": "./a"}`: {Kind: Folder, Address: "a"},
		`"https://git.invalid/a.git#v1"`:     {Kind: Repository, Address: "https://git.invalid/a.git#v1"},
		`{"source": "github", "repo": "o/r", "ref": "v1", "sha": "COMMIT"}`:         {Kind: Repository, Address: "https://github.com/o/r.git#" + commit, Pinned: true},
		`{"source": "github", "repo": "o/r", "path": "./p/"}`:                       {Kind: Repository, Address: "https://github.com/o/r.git#:p"},
		`{"source": "git-subdir", "url": "o/r", "path": "p", "ref": "COMMIT"}`:      {Kind: Repository, Address: "https://github.com/o/r.git#" + commit + ":p", Pinned: true},
		`{"source": "url", "url": "git@git.invalid:a.git#main", "sha": "COMMIT"}`:   {Kind: Repository, Address: "git@git.invalid:a.git#" + commit, Pinned: true},
		`{"source": "npm", "package": "@o/p", "version": "1.2.3"}`:                  {Kind: Package, Address: "npm:@o/p@1.2.3", Pinned: true},
		`{"source": "npm", "package": "p", "registry": "https://npm.invalid"}`:      {Kind: Package, Address: "npm:p", Registry: "https://npm.invalid"},
		`{"source": "archive", "url": "https://dl.invalid/a.zip", "sha256": "0AF"}`: {Kind: Archive, Address: "https://dl.invalid/a.zip", SHA256: "0af", Pinned: true},
	} {
		if got := pluginSource(t, source); got != want {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}

func TestASourceNeverNamesTheUsersMachine(t *testing.T) {
	for _, source := range []string{
		`"../../x"`, `"./a/../../x"`, `"/srv/x"`, `"./..\\x"`, `"file:///srv/x"`, `null`, `{"source": "local", "path": "/srv"}`,
		`{"source": "url", "url": "file:///srv/x"}`, `{"source": "url", "url": "/srv/x"}`, `{"source": "url", "url": "ext::true"}`,
		`{"source": "github", "repo": "../x"}`, `{"source": "github", "repo": "o/r", "path": "../x"}`, `{"source": "github", "repo": "o/r", "sha": "main"}`,
		`{"source": "github", "repo": "o/r", "ref": "main:decoy"}`, `{"source": "archive", "url": "file:///a.zip"}`,
		`{"source": "url", "url": "https://git.invalid/o/r/tree/decoy/a", "sha": "COMMIT"}`,
		`{"source": "command", "command": "make"}`, `{"source": "carrier-pigeon", "path": "./a"}`,
	} {
		if got := pluginSource(t, source); got.Kind != Unfetchable || got.Address != "" || got.Problem == "" {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

func TestListings(t *testing.T) {
	got := sourcesOf(t, `{"servers": [
		{"server": {"name": "notes", "packages": [{"registryType": "pypi", "identifier": "notes", "version": "1.0"}, {"registryType": "oci", "identifier": "o/n:1"}]}},
		{"name": "notes", "packages": [{"registry_name": "npm", "name": "notes", "version": "latest"}]},
		{"server": {"name": "notes", "remotes": [{"url": "https://notes.invalid/mcp"}]}}]}`)
	want := []Source{
		{Kind: Package, Address: "pypi:notes==1.0", Pinned: true},
		{Problem: `its package "o/n:1" is of the type "oci", which is not downloaded`},
		{Kind: Package, Address: "npm:notes@latest"},
		{Problem: "it has no package, so its code runs only on its own server"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if _, err := Parse([]byte(`{"servers": {"notes": {"command": "notes"}}}`)); !errors.Is(err, ErrNoEntries) {
		t.Errorf("a client's config: got %v", err)
	}
}
