package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// An entry is a file, or a link to its body.
type entry struct {
	name, body string
	link       byte
	encrypted  bool
	method     uint16
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func zipOf(entries ...entry) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header, create := &zip.FileHeader{Name: e.name, Method: e.method}, w.CreateHeader
		switch {
		case e.link != 0:
			header.SetMode(fs.ModeSymlink)
		case e.encrypted:
			header.Flags = 1
		case e.method > zip.Deflate:
			create = w.CreateRaw
		}
		must(io.WriteString(must(create(header)), e.body))
	}
	must(0, w.Close())
	return out.String()
}

func tarOf(entries ...entry) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for _, e := range entries {
		if e.link != 0 {
			must(0, w.WriteHeader(&tar.Header{Name: e.name, Typeflag: e.link, Linkname: e.body}))
			continue
		}
		must(0, w.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.body))}))
		must(io.WriteString(w, e.body))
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

const maxStream = 16 << 10

// list describes each member in a line, and a final error as "error".
func list(data string) (lines []string) {
	for m, err := range Members("dist/notes.txt.gz", []byte(data), maxStream) {
		line := m.Name
		switch {
		case err != nil:
			line = "error"
		case m == Member{Inflated: m.Inflated}:
			continue
		case m.Encrypted:
			line += " encrypted"
		case m.Content != nil:
			if body, err := io.ReadAll(m.Content); err != nil {
				line += " unreadable"
			} else {
				line += "=" + string(body)
			}
		}
		if m.Link != "" {
			line += " -> " + m.Link
		}
		if m.Escape != "" {
			line += " escapes to " + m.Escape
		}
		lines = append(lines, line)
	}
	return lines
}

func TestMembers(t *testing.T) {
	a, b := entry{name: "a", body: "1"}, entry{name: "d/b", body: "2", method: zip.Deflate}
	zeros := strings.Repeat("\x00", 4*maxStream)
	tgz := gzipOf(tarOf(a, b))
	for _, c := range []struct {
		name, data string
		want       []string
	}{
		{"zip", zipOf(a, entry{name: "d/"}, b), []string{"a=1", "d", "d/b=2"}},
		{"tar", tarOf(a, entry{name: "d/"}, b), []string{"a=1", "d", "d/b=2"}},
		{"tgz", tgz, []string{"a=1", "d/b=2"}},
		{"tgz padded to a block", tgz + zeros[:1000], []string{"a=1", "d/b=2"}},
		{"tgz with more behind its padding", tgz + zeros[:1000] + "x", []string{"a=1", "d/b=2", "error"}},
		{"tgz with junk before its padding", tgz + "x" + zeros[:1000], []string{"a=1", "d/b=2", "error"}},
		{"one gzipped file", gzipOf("hi"), []string{"notes.txt=hi"}},
		{"zip behind padding", zeros[:2000] + zipOf(a), []string{"a=1"}},
		{"tar that ends in a zip", tarOf(a, entry{name: "z", body: zipOf()}), []string{"a=1", "z=" + zipOf()}},
		{"empty zip", zipOf(), nil},
		{"tar that opens like a zip", tarOf(entry{name: "PKG-INFO", body: "1"}), []string{"PKG-INFO=1"}},
		{"entries after the end mark", tarOf(a) + zeros[:1024] + tarOf(b), []string{"a=1", "d/b=2"}},
		{"duplicates in a zip", zipOf(a, entry{name: "./a", body: "2"}), []string{"a=1", "a=2"}},
		{"duplicates in a tar", tarOf(a, entry{name: "a", body: "2"}), []string{"a=1", "a=2"}},
		{"encrypted", zipOf(entry{name: "s", body: "x", encrypted: true}, a), []string{"s encrypted", "a=1"}},

		{"link", tarOf(entry{name: "d/l", body: "../a", link: tar.TypeSymlink}), []string{"d/l -> a"}},
		{"link out", tarOf(entry{name: "d/l", body: "../../a", link: tar.TypeSymlink}), []string{"d/l escapes to ../../a"}},
		{"link to a drive", tarOf(entry{name: "d/l", body: `C:\a`, link: tar.TypeSymlink}), []string{`d/l escapes to C:\a`}},
		{"hard link", tarOf(entry{name: "d/l", body: "a", link: tar.TypeLink}), []string{"d/l -> a"}},
		{"hard link out", tarOf(entry{name: "d/l", body: "../a", link: tar.TypeLink}), []string{"d/l escapes to ../a"}},
		{"zip link out", zipOf(entry{name: "l", body: "/a", link: tar.TypeSymlink}), []string{"l=/a escapes to /a"}},

		// Damage is reported, and hides nothing that an unpacker would still write.
		{"gzip bomb", gzipOf(zeros), []string{"error"}},
		{"tgz bomb", gzipOf(tarOf(a, entry{name: "z", body: zeros})), []string{"a=1", "z unreadable", "error"}},
		{"truncated zip", zipOf(a, b)[:60], []string{"error"}},
		{"truncated tar", tarOf(a, b)[:1100], []string{"a=1", "error"}},
		{"truncated tgz", tgz[:len(tgz)-4], []string{"a=1", "d/b=2", "error"}},
		{"truncated gzip header", tgz[:4], []string{"error"}},
		{"truncated bzip2", "BZh91AY&SY", []string{"error"}},
		{"junk after a tgz", tgz + "junk after the stream", []string{"a=1", "d/b=2", "error"}},
		{"junk after a tar", tarOf(a) + "junk", []string{"a=1", "error"}},
		{"bad checksum", strings.Replace(zipOf(entry{name: "s", body: "good"}, a), "good", "evil", 1), []string{"s unreadable", "a=1"}},
		{"unknown method", zipOf(entry{name: "s", method: 99}, a), []string{"s unreadable", "a=1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := list(c.data); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNamesAreCleanAndEscapesAreKept(t *testing.T) {
	for name, want := range map[string]string{
		"./a//b":    "a/b=",
		"a/../b":    "b=",
		"..a":       "..a=",
		"../a":      "a= escapes to ../a",
		"a/../../b": "b= escapes to a/../../b",
		"/a/b":      "a/b= escapes to /a/b",
		`..\a`:      `a= escapes to ..\a`,
		`C:\a`:      `C:/a= escapes to C:\a`,
	} {
		for _, data := range []string{zipOf(entry{name: name}), tarOf(entry{name: name})} {
			if got := list(data); !slices.Equal(got, []string{want}) {
				t.Errorf("%q: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestMembersStopsWhenAsked(t *testing.T) {
	a, b := entry{name: "a"}, entry{name: "b"}
	for _, data := range []string{zipOf(a, b), tarOf(a, b), gzipOf(tarOf(a, b)) + "junk after the stream"} {
		calls := 0
		Members("x", []byte(data), maxStream)(func(Member, error) bool { calls++; return false })
		if calls != 1 {
			t.Errorf("%.4q: %d calls, want 1", data, calls)
		}
	}
}

func TestAZipHidesNoEntryFromItsDirectory(t *testing.T) {
	first, second := zipOf(entry{name: "a", body: "hidden"}), zipOf(entry{name: "a", body: "listed"})
	if lines := list(first + second); lines[len(lines)-1] != "error" {
		t.Errorf("two zips joined: %q", lines)
	}
	if lines := list(zipOf(entry{name: "stored.zip", body: first})); len(lines) != 1 {
		t.Errorf("a zip inside a zip: %q", lines)
	}
}

func TestOnlyAClosingRecordEndsAZip(t *testing.T) {
	if !EndsAsZip([]byte("text"+zipOf(entry{name: "a"}))) || EndsAsZip([]byte("const END = \"PK\x05\x06\", ENTRY = \"PK\x01\x02\";")) {
		t.Error("a zip is missed, or a zip library's source is taken for one")
	}
}
