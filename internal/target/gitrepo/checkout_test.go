package gitrepo

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

func TestFSServesTheCommit(t *testing.T) {
	r := newRepo(t)
	commit := r.commit(map[string]string{
		".gitattributes": "hidden.sh export-ignore\n", "hidden.sh": "echo hi\n", "empty": "",
		"a/b/é\n\t.md": "text", "a.txt": "beside a", "a/link": "-> ../hidden.sh",
	})
	c := r.mustOpen(r.url())
	if c.Commit != commit {
		t.Errorf("got commit %s, want %s", c.Commit, commit)
	}
	r.must(fstest.TestFS(c.FS, "hidden.sh", "empty", "a/b/é\n\t.md", "a/link"))
}

func TestConcurrentReads(t *testing.T) {
	r := newRepo(t)
	files := map[string]string{"large": strings.Repeat("0123456789", streamAbove/4)}
	for i := range 30 {
		files[strconv.Itoa(i)] = strings.Repeat(strconv.Itoa(i), i*1000)
	}
	r.commit(files)
	c := r.mustOpen(r.url())
	abandoned, err := c.FS.Open("large")
	r.must(err)
	_, err = abandoned.Read(make([]byte, 1))
	r.must(err)
	var readers sync.WaitGroup
	for name, want := range files {
		readers.Go(func() {
			info, _ := fs.Stat(c.FS, name)
			if got, err := fs.ReadFile(c.FS, name); string(got) != want || info.Size() != int64(len(want)) {
				t.Errorf("%s: read %d bytes of %d: %v", name, len(got), info.Size(), err)
			}
		})
	}
	readers.Wait()
	r.must(c.Close())
	for _, name := range []string{"1", "large"} {
		if _, err := fs.ReadFile(c.FS, name); err == nil {
			t.Errorf("%s was read after Close", name)
		}
	}
}

func TestLinksStayInside(t *testing.T) {
	r := newRepo(t)
	r.commit(map[string]string{
		"outside": "no", "s/d/file": "yes", "s/dir": "-> d", "s/chain": "-> dir/../d/file", "s/self": "-> .",
		"s/up": "-> ../outside", "s/sly": "-> self/../outside", "s/absolute": "-> /d/file", "s/loop": "-> loop", "s/dead": "-> gone",
	})
	c := r.mustOpen(r.url() + "#:s")
	for name, want := range map[string]error{
		"dir/file": nil, "chain": nil, "up": errEscapes, "sly": errEscapes, "absolute": errEscapes, "loop": errLoop, "dead": fs.ErrNotExist,
	} {
		if got, err := fs.ReadFile(c.FS, name); !errors.Is(err, want) || err == nil && string(got) != "yes" {
			t.Errorf("%s: got %q, %v; want %v", name, got, err, want)
		}
	}
	if destination, err := fs.ReadLink(c.FS, "up"); destination != "../outside" {
		t.Errorf("got %q, %v", destination, err)
	}
}

func TestRefs(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := newRepo(t, "--object-format="+format)
		first := r.commit(map[string]string{"a/f": "1"})
		r.git("", "tag", "-m", "annotated", "v1")
		r.git("", "branch", "fix/it")
		r.git("", "tag", "both")
		second := r.commit(map[string]string{"a/f": "2"})
		r.git("", "branch", "both")
		r.git("", "branch", first)
		for ref, want := range map[string]string{"": second, "v1": first, "fix/it": first, first: first, "refs/heads/both": second} {
			if got := r.mustOpen(r.url() + "#" + ref).Commit; got != want {
				t.Errorf("#%s: got %s, want %s", ref, got, want)
			}
		}
		for fragment, want := range map[string]string{"both": "they differ", first[:8]: "full ID", ":b": "no folder", ":a/f/g": "no folder"} {
			r.refuses(r.url()+"#"+fragment, Options{}, want)
		}
	}
}

func TestUnfetchedContentIsListed(t *testing.T) {
	r := newRepo(t)
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 9\n"
	r.git("", "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",s/vendor")
	r.commit(map[string]string{"s/bin/run": pointer, "s/notes.md": "A pointer:\n" + pointer, "other": pointer})
	c := r.mustOpen(r.url() + "#:s")
	if !slices.Equal(c.Submodules, []string{"vendor"}) || !slices.Equal(c.LFSPointers, []string{"bin/run"}) {
		t.Errorf("got %q and %q", c.Submodules, c.LFSPointers)
	}
	r.refuses(r.url()+"#:s/vendor", Options{}, "submodule")
}

func TestReencodedFilesAreListed(t *testing.T) {
	r := newRepo(t)
	// In UTF-16LE these characters are the bytes of "echo hi\n".
	r.commit(map[string]string{"s/run.sh": "\u6365\u6f68\u6820\u0a69", "s/notes.md": "text", "other.sh": "x"})
	r.must(os.WriteFile(filepath.Join(r.dir, ".gitattributes"), []byte("*.sh working-tree-encoding=UTF-16LE\n*.md working-tree-encoding=utf-8\n"), 0o644))
	r.git("", "update-index", "--add", ".gitattributes")
	r.git("", "update-ref", "HEAD", r.git("", "commit-tree", "-m", "attributes", r.git("", "write-tree")))
	if got := r.mustOpen(r.url() + "#:s").Reencoded; !slices.Equal(got, []string{"run.sh"}) {
		t.Errorf("got %q", got)
	}
}

func TestHostileTrees(t *testing.T) {
	r := newRepo(t)
	blob := r.git("x", "hash-object", "-w", "--stdin")
	file := func(name string) entry { return entry{"100644", name, blob} }
	folder := r.tree(file("f"))
	bomb := folder
	for range 10 {
		var entries []entry
		for i := range 10 {
			entries = append(entries, entry{"40000", strconv.Itoa(i), bomb})
		}
		bomb = r.tree(entries...)
	}
	for tree, want := range map[string]string{
		r.tree(entry{"40000", "..", folder}):           "outside its folder",
		r.tree(entry{"40000", ".GIT", folder}):         "into .git",
		r.tree(file(`..\a`)):                           "outside its folder",
		r.tree(file("a/b")):                            "slash",
		r.tree(file("a"), file("a")):                   "twice",
		r.tree(file("a"), entry{"40000", "a", folder}): "twice",
		r.tree(file(strings.Repeat("a", 100_000))):     "too long",
		bomb: "lists over",
	} {
		r.git("", "update-ref", "refs/heads/main", r.git("", "commit-tree", "-m", "hostile", tree))
		r.refuses(r.url(), Options{}, want)
	}
}

func TestSizeCap(t *testing.T) {
	r := newRepo(t)
	noise := make([]byte, 200_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	r.commit(map[string]string{"noise": string(noise)})
	r.refuses(r.url(), Options{MaxBytes: 100_000}, "over 97.7 KiB")

	r.commit(map[string]string{"noise": "now only in the history"})
	_, err := r.open(r.url(), Options{MaxBytes: 100_000, Offline: true})
	r.must(err)
}

func TestTheUsersHooksAndRepositoryAreLeftAlone(t *testing.T) {
	r, home := newRepo(t), t.TempDir()
	r.commit(map[string]string{"f": "x"})
	ran, objects := filepath.Join(home, "ran"), filepath.Join(home, "objects")
	r.must(os.WriteFile(filepath.Join(home, "reference-transaction"), []byte("#!/bin/sh\ntouch '"+ran+"'\n"), 0o755))
	r.must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[core]\nhooksPath = "+home+"\n[protocol]\nallow = always\n[url \"ext::touch "+ran+" \"]\ninsteadOf = file:///moved\n"), 0o644))
	options := Options{Environ: []string{"HOME=" + home, "GIT_OBJECT_DIRECTORY=" + objects}}
	_, err := r.open(r.url(), options)
	r.must(err)
	r.refuses("file:///moved/r", options, "not allowed")
	for _, name := range []string{ran, objects} {
		if _, err := os.Stat(name); err == nil {
			t.Errorf("%s was created", name)
		}
	}
}

func TestOpenChecksAnAddressThatWasNotParsed(t *testing.T) {
	for _, a := range []Address{{URL: "ext::true"}, {URL: "--upload-pack=true"}, {URL: "file:///r", Ref: "--help"}} {
		if _, err := Open(t.Context(), a, Options{CacheDir: t.TempDir()}); err == nil || strings.Contains(err.Error(), "fetching") {
			t.Errorf("%v: %v", a, err)
		}
	}
}
