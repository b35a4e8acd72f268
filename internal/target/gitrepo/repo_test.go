package gitrepo

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/target/gitrepo/gittest"
)

// A repo is a repository to fetch from.
type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T, initFlags ...string) repo {
	t.Helper()
	r := repo{t, t.TempDir()}
	r.git("", append([]string{"init", "--initial-branch=main"}, initFlags...)...)
	return r
}

func (r repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) git(stdin string, args ...string) string {
	r.Helper()
	return gittest.Run(r.T, r.dir, stdin, args...)
}

// commit adds files, of which those with the content "-> X" are links.
func (r repo) commit(files map[string]string) string {
	r.Helper()
	for name, content := range files {
		name = filepath.Join(r.dir, name)
		r.must(os.MkdirAll(filepath.Dir(name), 0o755))
		if destination, isLink := strings.CutPrefix(content, "-> "); isLink {
			r.must(os.Symlink(destination, name))
		} else {
			r.must(os.WriteFile(name, []byte(content), 0o644))
		}
	}
	r.git("", "add", "--ignore-removal", ".")
	r.git("", "commit", "-m", "change")
	return r.git("", "rev-parse", "HEAD")
}

type entry struct{ mode, name, id string }

// tree writes a tree without any of git's checks.
func (r repo) tree(entries ...entry) string {
	var raw strings.Builder
	for _, e := range entries {
		id, err := hex.DecodeString(e.id)
		r.must(err)
		raw.WriteString(e.mode + " " + e.name + "\x00" + string(id))
	}
	return r.git(raw.String(), "hash-object", "-w", "-t", "tree", "--literally", "--stdin")
}

func (r repo) url() string { return "file://" + filepath.ToSlash(r.dir) }

// open also checks that nothing stays in the cache.
func (r repo) open(address string, options Options) (*Checkout, error) {
	r.Helper()
	a, _, err := Parse(address)
	r.must(err)
	options.CacheDir, options.Environ = r.TempDir(), gittest.Environ(options.Environ...)
	c, err := Open(r.Context(), a, options)
	r.Cleanup(func() {
		if c != nil {
			r.must(c.Close())
		}
		if left, _ := os.ReadDir(options.CacheDir); len(left) > 0 {
			r.Errorf("left in the cache: %v", left)
		}
	})
	return c, err
}

func (r repo) mustOpen(address string) *Checkout {
	r.Helper()
	c, err := r.open(address, Options{})
	r.must(err)
	return c
}

func (r repo) refuses(address string, options Options, want string) {
	r.Helper()
	if _, err := r.open(address, options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		r.Errorf("%s: got %v, want %q", address, err, want)
	}
}
