package walk

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vetgate/vetgate/scan/fact"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// folder, zipOf and tarOf take names and contents in turn.
func folder(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// zipOf marks a member called "locked" as encrypted.
func zipOf(method uint16, pairs ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: method}
		if pair[0] == "locked" {
			header.Flags = 1
		}
		must(io.WriteString(must(w.CreateHeader(header)), pair[1]))
	}
	must(0, w.Close())
	return out.String()
}

// tarOf makes a link of a content that opens with "->".
func tarOf(pairs ...string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		if destination, ok := strings.CutPrefix(pair[1], "->"); ok {
			must(0, w.WriteHeader(&tar.Header{Name: pair[0], Typeflag: tar.TypeSymlink, Linkname: destination}))
			continue
		}
		must(0, w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))}))
		must(io.WriteString(w, pair[1]))
	}
	must(0, w.Close())
	return out.String()
}

func gzipOf(data string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, data))
	must(0, w.Close())
	return out.String()
}

func isSkill(f *fact.File) bool { return f.Name() == "skill.md" }

// An outcome lists the text files that were read, the gaps as "path: part of
// the reason", and the kinds of oddity.
type outcome struct {
	read, unread, harmless []string
	oddities               []fact.OddityKind
}

func check(t *testing.T, fsys fs.FS, limits Limits, want outcome) {
	t.Helper()
	tree, err := Read(t.Context(), fsys, limits, isSkill)
	if err != nil {
		t.Fatal(err)
	}
	var got outcome
	for _, f := range tree.Files {
		if f.Kind == fact.Text {
			got.read = append(got.read, f.Path)
		}
	}
	for _, g := range tree.Gaps {
		if line := g.At.File.Path + ": " + g.Reason; g.Kind == fact.Harmless {
			got.harmless = append(got.harmless, line)
		} else {
			got.unread = append(got.unread, line)
		}
	}
	for _, o := range tree.Oddities {
		got.oddities = append(got.oddities, o.Kind)
	}
	matches := func(got, want string) bool {
		name, reason, _ := strings.Cut(want, ": ")
		return strings.HasPrefix(got, name+": ") && strings.Contains(got, reason)
	}
	if !slices.Equal(got.read, want.read) || !slices.Equal(got.oddities, want.oddities) ||
		!slices.EqualFunc(got.unread, want.unread, matches) || !slices.EqualFunc(got.harmless, want.harmless, matches) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestRead(t *testing.T) {
	limits := Limits{Entries: 10, FileBytes: 6000, TotalBytes: 10_000, TextBytes: 10_000, ArchiveDepth: 2}
	pad := func(n int) string { return strings.Repeat("x", n) }
	zipped := func(pairs ...string) string { return zipOf(zip.Deflate, pairs...) }
	var many []string
	for i := range limits.Entries {
		many = append(many, fmt.Sprintf("pad/%d/", i), "")
	}
	thicket := folder("SKILL.md", "hi")
	thicket[strings.Repeat("A/", limits.Entries)+"x"] = &fstest.MapFile{}
	hollow := gzipOf(tarOf("d/", "") + strings.Repeat("\x00", 4000))
	for _, c := range []struct {
		name string
		fsys fs.FS
		want outcome
	}{
		{"empty", folder(), outcome{}},
		{"no name excuses a folder", folder(".gitignore", "*", ".claude/a", "", "node_modules/a", ""),
			outcome{read: []string{".claude/a", ".gitignore", "node_modules/a"}}},
		{"git's hooks but not its store", folder(".git/HEAD", "", ".git/hooks/a", "", ".git/objects/a", ""),
			outcome{read: []string{".git/HEAD", ".git/hooks/a"}, harmless: []string{".git/objects: store"}}},
		{"a store in name only", folder(".git/objects/a", "", "HEAD", "", "objects/a", ""),
			outcome{read: []string{".git/objects/a", "HEAD", "objects/a"}}},
		{"names that differ in case", folder("A", "1", "a", "2", "B", "3", "b", "3"),
			outcome{read: []string{"A", "B", "a", "b"}, oddities: []fact.OddityKind{fact.CaseCollision}}},

		{"entry cap, top level first", thicket,
			outcome{read: []string{"SKILL.md"}, unread: []string{"A/A/A/A/A/A/A/A/A: --max-entries"}}},
		{"entry cap in an archive", folder("a.zip", zipped(many...)), outcome{unread: []string{"a.zip: --max-entries"}}},
		{"file cap", folder("at", pad(6000), "over", pad(6001)),
			outcome{read: []string{"at"}, unread: []string{"over: --max-file-size"}}},
		{"file cap in an archive", folder("a.zip", zipped("over", pad(6001), "ok", "")),
			outcome{read: []string{"a.zip!/ok"}, unread: []string{"a.zip!/over: --max-file-size"}}},
		{"total cap, small files first", folder("a", pad(6000), "b", pad(5000), "c", pad(5000)),
			outcome{read: []string{"b", "c"}, unread: []string{"a: --max-total-size"}}},
		{"total cap, manifests before padding", folder("a", pad(4000), "b", pad(4000), "z/SKILL.md", pad(6000)),
			outcome{read: []string{"a", "z/SKILL.md"}, unread: []string{"b: --max-total-size"}}},
		{"total cap in an archive", folder("a.zip", zipped("a", pad(5000), "b", pad(5000))),
			outcome{read: []string{"a.zip!/a"}, unread: []string{"a.zip!/b: --max-total-size"}}},
		{"total cap on streams that hold no files", folder("a.tgz", hollow, "b.tgz", hollow, "c.tgz", hollow),
			outcome{unread: []string{"c.tgz: --max-total-size"}}},
		{"depth cap", folder("1.zip", zipped("2.zip", zipped("a", "", "3.zip", zipped("b", "")))),
			outcome{read: []string{"1.zip!/2.zip!/a"}, unread: []string{"1.zip!/2.zip!/3.zip: --max-archive-depth"}}},

		{"damaged archive", folder("a.zip", zipped("a", "")[:40]), outcome{unread: []string{"a.zip: to its end"}}},
		{"odd members", folder("a.zip", zipped("../up", "", "twice", "1", "twice", "2", "locked", "")), outcome{
			read: []string{"a.zip!/twice", "a.zip!/twice", "a.zip!/up"}, unread: []string{"a.zip!/locked: encrypted"},
			oddities: []fact.OddityKind{fact.EscapingPath, fact.DuplicateEntry, fact.EncryptedArchive},
		}},
		{"links in an archive", folder("a.tgz", gzipOf(tarOf("SKILL.md", "->d/notes", "d/notes", "hi", "e", "->d", "run.sh", "->e/notes"))), outcome{
			read: []string{"a.tgz!/SKILL.md", "a.tgz!/d/notes"}, unread: []string{"a.tgz!/run.sh: link"}, harmless: []string{"a.tgz!/e: link"},
		}},
	} {
		t.Run(c.name, func(t *testing.T) { check(t, c.fsys, limits, c.want) })
	}
}

func TestBombHidesNothingAfterIt(t *testing.T) {
	bomb := zipOf(zip.Deflate, "zeros", strings.Repeat("\x00", 24<<20), "SKILL.md", "hi")
	check(t, folder("a.zip", bomb), DefaultLimits, outcome{read: []string{"a.zip!/SKILL.md"}, unread: []string{"a.zip: unpacks to over"}})
}

func TestOnlyTextIsHeld(t *testing.T) {
	limits := DefaultLimits
	limits.TextBytes = 500_000
	words, image := strings.Repeat("word ", 40_000), "\x89PNG"+strings.Repeat("\x00", 600_000)
	fsys := folder("a", words, "b", words, "c", words, "d.png", image, "e.zip", zipOf(zip.Store, "f", "hi"))
	check(t, fsys, limits, outcome{read: []string{"a", "b", "e.zip!/f"}, unread: []string{"c: --max-text-size"}})
	for _, f := range must(Read(t.Context(), fsys, limits, isSkill)).Files {
		if file := fsys[f.Path]; file != nil && f.Path != "c" && f.Sum != sha256.Sum256(file.Data) {
			t.Errorf("%s has the wrong hash", f.Path)
		}
	}
	check(t, folder("a.tgz", gzipOf(tarOf("a", words, "b", "->a", "c", "->a"))), limits,
		outcome{read: []string{"a.tgz!/a", "a.tgz!/b"}, unread: []string{"a.tgz!/c: --max-text-size"}})
}

func TestDeepPathsCannotStallTheScan(t *testing.T) {
	limits := DefaultLimits
	limits.Entries = 20
	deep := strings.Repeat("a/", 1000)
	check(t, folder("a.tar", tarOf(deep+deep+deep+"x", "", "SKILL.md", "hi")), limits, outcome{read: []string{"a.tar!/SKILL.md"}, unread: []string{"a.tar: path is over"}})
	check(t, folder("a.tar", tarOf(deep+"x", "")), limits, outcome{unread: []string{"a.tar: --max-entries"}})
}

// faultyFS refuses to open one path, and changes the file "grows" once it is listed.
type faultyFS struct {
	fstest.MapFS
	refused string
}

func (f faultyFS) Open(name string) (fs.File, error) {
	switch name {
	case f.refused:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	case "grows":
		return folder(name, "longer").Open(name)
	}
	return f.MapFS.Open(name)
}

func TestUnreadableEntries(t *testing.T) {
	files := folder("a", "", "d/b", "")
	check(t, faultyFS{files, "a"}, DefaultLimits, outcome{read: []string{"d/b"}, unread: []string{"a: permission denied"}})
	check(t, faultyFS{files, "d"}, DefaultLimits, outcome{read: []string{"a"}, unread: []string{"d: cannot be listed"}})
	check(t, faultyFS{folder("grows", "1"), ""}, DefaultLimits, outcome{unread: []string{"grows: size"}})
	if _, err := Read(t.Context(), faultyFS{files, "."}, DefaultLimits, isSkill); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("an unreadable root gives %v", err)
	}
}

func TestReadEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, folder("a", ""), DefaultLimits, isSkill); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCoreCountDoesNotShow(t *testing.T) {
	var pairs []string
	for i := range 100 {
		body := strings.Repeat("x", i*37%400)
		pairs = append(pairs, fmt.Sprintf("%d/a", i), body, fmt.Sprintf("%d/b.zip", i), zipOf(zip.Deflate, "c", body))
	}
	limits := DefaultLimits
	limits.TotalBytes = 40_000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := must(Read(t.Context(), folder(pairs...), limits, isSkill))
	runtime.GOMAXPROCS(8)
	if together := must(Read(t.Context(), folder(pairs...), limits, isSkill)); !reflect.DeepEqual(alone, together) {
		t.Error("the tree depends on the number of cores")
	}
	if len(alone.Gaps) == 0 {
		t.Error("the budget was meant to run out")
	}
}

func TestKindAndLanguage(t *testing.T) {
	junk, prose := strings.Repeat("\x00\x01", 20), strings.Repeat("plain words\n", 400)
	for _, c := range []struct {
		name, data string
		kind       fact.FileKind
		language   fact.Language
	}{
		{"empty", "", fact.Text, fact.PlainText},
		{"SKILL.MD", "hi", fact.Text, fact.Markdown},
		{"Dockerfile.dev", "FROM a", fact.Text, fact.Dockerfile},
		{"run", "#!/usr/bin/env python3.12\n", fact.Text, fact.Python},
		{"run", "#!/usr/bin/env -S uv run\n", fact.Text, fact.Python},
		{"run", "#!/opt/unheard-of\n", fact.Text, fact.Foreign},
		{"logo.png", "#!/bin/sh\r\n" + junk, fact.Text, fact.Shell},
		{"a.js", "GIF89a=1;" + junk, fact.Text, fact.JavaScript},
		{"a.sh", "MZ=1\n", fact.Text, fact.Shell},
		{"a.ps1", "\xff\xfeh\x00i\x00", fact.Text, fact.PowerShell},
		{"recipe", prose[:256] + "mustard", fact.Text, fact.PlainText},
		{"logo", "\x89PNG" + junk, fact.Media, ""},
		{"notes.txt", "\x7fELF" + junk, fact.Native, ""},
		{"universal", "\xca\xfe\xba\xbe\x00\x00\x00\x02" + junk, fact.Native, ""},
		{"java", "\xca\xfe\xba\xbe\x00\x00\x00\x41" + junk, fact.Bytecode, ""},
		{"addon.node", "\x89PNG" + junk, fact.Native, ""},
		{"a.pyc", junk, fact.Bytecode, ""},
		{"logo.png", "\x00asm" + junk, fact.Bytecode, ""},
		{"a.pdf", "%PDF-1.7\n", fact.Document, ""},
		{"logo.png", zipOf(zip.Deflate, "a", ""), fact.Archive, ""},
		{"stored.zip", zipOf(zip.Store, "a", prose), fact.Archive, ""},
		{"padded.zip", prose + zipOf(zip.Deflate, "a", ""), fact.Archive, ""},
		{"padded.pdf", "\ufeff\n%PDF-1.7\n", fact.Document, ""},
		{"data", junk, fact.Opaque, ""},
	} {
		if f := must(Read(t.Context(), folder(c.name, c.data), DefaultLimits, isSkill)).Files[0]; f.Kind != c.kind || f.Language != c.language {
			t.Errorf("%s with %.20q: got kind %d and %q, want %d and %q", c.name, c.data, f.Kind, f.Language, c.kind, c.language)
		}
	}
}

func TestTextIsDecoded(t *testing.T) {
	fsys := folder("crlf", "a\r\nb", "utf-8", "\xef\xbb\xbfa\nb", "utf-16", "\xff\xfea\x00\r\x00\n\x00b\x00")
	var got []string
	for _, f := range must(Read(t.Context(), fsys, DefaultLimits, isSkill)).Files {
		got = append(got, f.Text)
	}
	if want := []string{"a\nb", "a\nb", "a\nb"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkOutOfTheWrappingFolderEscapes(t *testing.T) {
	packed := folder("a.tar", tarOf("s/SKILL.md", "Be brief.", "s/in", "->SKILL.md", "s/out", "->../other"))
	tree := must(ReadPacked(t.Context(), packed, "a.tar", DefaultLimits, false))
	if len(tree.Oddities) != 1 || tree.Oddities[0].Kind != fact.EscapingPath || tree.Oddities[0].At.File.Path != "out" {
		t.Errorf("got %+v, want one escape, at out", tree.Oddities)
	}
}
