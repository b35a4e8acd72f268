package gitrepo

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/target/gitrepo/gittest"
)

func TestAKeptCommitOutlivesItsRepository(t *testing.T) {
	r, options := newRepo(t), Options{KeepIn: t.TempDir(), Environ: gittest.Environ()}
	commit := r.commit(map[string]string{"a/SKILL.md": "first"})
	fixed, err := Fetch(t.Context(), Address{URL: r.url(), Subfolder: "a"}, options)
	if err != nil || fixed.Ref != commit {
		t.Fatalf("got %v, %v", fixed, err)
	}
	r.must(os.RemoveAll(r.dir))
	c, err := r.open(fixed.String(), options)
	r.must(err)
	if got, err := fs.ReadFile(c.FS, "SKILL.md"); string(got) != "first" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := r.open(r.url(), options); !errors.Is(err, ErrNotFound) {
		t.Errorf("a branch must be asked for again: got %v", err)
	}
}

func TestAStrangersAddressStaysWithinReach(t *testing.T) {
	r := newRepo(t)
	r.commit(map[string]string{"SKILL.md": "first"})
	host := r.serve()
	address := "http://u:secret@" + host + "/o/r"
	r.refuses(address, Options{Reach: &reach.Limit{}}, "--allow-host "+host)
	r.refuses(r.url(), Options{Reach: &reach.Limit{}}, "not followed")
	_, err := r.open(address, Options{Reach: &reach.Limit{Allowed: []string{host}}})
	r.must(err)

	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	allowed := httptest.NewServer(http.RedirectHandler(other.URL+"/r/info/refs?service=git-upload-pack", http.StatusFound))
	defer allowed.Close()
	r.refuses(allowed.URL+"/r", Options{Reach: &reach.Limit{Allowed: []string{allowed.Listener.Addr().String()}}}, "302")
}
