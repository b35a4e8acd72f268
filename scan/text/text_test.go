package text

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"CRLF", "a\r\nb\r\n", "a\nb\n"},
		{"CR alone", "a\rb", "a\nb"},
		{"CR among LF", "a\rb\n", "a\rb\n"},
		{"bad UTF-8", "a\xffb", "a\xffb"},
		{"UTF-8 mark", "\xef\xbb\xbfa", "a"},
		{"UTF-16LE", "\xff\xfea\x00\r\x00\n\x00", "a\n"},
		{"UTF-16BE", "\xfe\xff\x00a\x4f\x60", "a你"},
		{"UTF-16 whose bytes are all ASCII", "\xff\xfe\x60\x4f\x7d\x59", "你好"},
		{"UTF-16 cut short", "\xff\xfea\x00b", "a\ufffd"},
		{"script behind a false mark", "\xff\xfe\necho one two\n", "攊档\u206f湯\u2065睴੯\necho one two"},
	} {
		if got := Decode([]byte(c.data)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPrefilter(t *testing.T) {
	p := NewPrefilter(map[Topic][]string{TopicSink: {"eval", "exec*", "execute", "ssh", "Function", ".env", "run("}})
	for s, want := range map[string][]int{
		"":                     nil,
		"eval":                 {0},
		"a.EVAL(eval)":         {2, 7},
		"medieval evaluate":    nil,
		"_eval eval2":          nil,
		`"\neval"`:             {3},
		"execSync execute":     {0, 9},
		"ssh":                  {0},
		"ssh\nssh@ sshd ssh":   {0, 4, 14},
		"function Function":    {9},
		"app.env .environment": {3},
		"run(x) run":           {0},
	} {
		if got := p.Scan(s)[TopicSink]; !slices.Equal(got, want) || p.Finds(s) != (want != nil) {
			t.Errorf("%q: got %v and %t, want %v", s, got, p.Finds(s), want)
		}
	}
	hits := p.Scan("eval eval eval")
	if got := hits.Within(TopicSink, 5, 10); !slices.Equal(got, []int{5}) {
		t.Errorf("Within(5, 10) = %v", got)
	}
	if !hits.Any(0, 1, TopicRisk, TopicSink) || hits.Any(1, 5, TopicSink) || hits.Any(0, 14, TopicRisk) {
		t.Error("Any disagrees with the hits")
	}
}

// random is the body of the made-up tokens, which are joined here so that the
// source holds none.

func compressed[W io.WriteCloser](t *testing.T, open func(io.Writer) W, s string) string {
	t.Helper()
	var out strings.Builder
	w := open(&out)
	if _, err := io.WriteString(w, s); err != nil || w.Close() != nil {
		t.Fatal("compressing:", err)
	}
	return out.String()
}

func TestDecodePayload(t *testing.T) {
	deflate := func(w io.Writer) *flate.Writer { f, _ := flate.NewWriter(w, flate.BestSpeed); return f }
	bomb := strings.Repeat("a", maxPayload+1)
	for _, c := range []struct{ encoding, data, want string }{
		{"base64", "ZWNo\n byBoaQ==", "echo hi"},
		{"base64", "Pz8_Pj4-", "???>>>"},
		{"base64", "aABpAA==", "hi"},
		{"base32", "NBUQ====", "hi"},
		{"hex", "68 69", "hi"},
		{"url", "a%20b+c", "a b+c"},
		{"rot13", "Rpub, é!", "Echo, é!"},
		{"reverse", "é ih", "hi é"},
		{"compress", compressed(t, gzip.NewWriter, "hi"), "hi"},
		{"compress", compressed(t, zlib.NewWriter, "hi"), "hi"},
		{"compress", compressed(t, deflate, "hi"), "hi"},
		{"compress", compressed(t, gzip.NewWriter, bomb), bomb[:maxPayload]},

		{"base64", "not base64!", ""},
		{"hex", "68006900zz", ""},
		{"url", "%zz", ""},
		{"compress", "\x1f\x8b", ""},
		{"morse", "hi", ""},
	} {
		if got, ok := DecodePayload(c.encoding, c.data); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s %.30q: got %.30q and %t, want %.30q", c.encoding, c.data, got, ok, c.want)
		}
	}
}

func TestHost(t *testing.T) {
	hole := string(fact.Hole(0))
	for address, want := range map[string]string{
		"HTTPS://API.Example.:8443/a?b#c":     "api.example",
		"git@code.example:a/b.git":            "code.example",
		"a.example/go?to=https://b.example":   "a.example",
		"https://a.example:x@b.example/":      "b.example",
		`https://a.example\@b.example/`:       "a.example",
		"https://a.example#@b.example":        "a.example",
		"localhost:3000":                      "localhost",
		"http://192.0.2.1:80":                 "192.0.2.1",
		"http://[2001:DB8::1]:80/":            "2001:db8::1",
		"http://3221225985/":                  "192.0.2.1",
		"http://0xC0000201/":                  "192.0.2.1",
		"http://0300.0.513/":                  "192.0.2.1",
		"https://a.example" + hole:            "a.example",
		"https://" + hole + ".a.example/path": "*.a.example",
		"https://" + hole + "/a.example":      "",
		"http://192.0.2.256/":                 "",
		"http://192.0." + hole:                "",
		"http://[a.example]/":                 "",
		"3221225985":                          "",
		"./a.example":                         "",
		"v1.2":                                "",
		"":                                    "",
	} {
		if got := Host(address); got != want {
			t.Errorf("Host(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestKindsOfHost(t *testing.T) {
	for _, c := range []struct {
		host        string
		local, live bool
	}{
		{"localhost", true, false},
		{"::1", true, false},
		{"10.0.0.1", true, false},
		{"db.internal", true, false},
		{"localhost.example", false, false},
		{"a.invalid", false, true},
		{"", false, false},
		{"a.notinvalid", false, true},
	} {
		if IsLocal(c.host) != c.local || IsLive(c.host) != c.live {
			t.Errorf("%q: local %t, live %t", c.host, IsLocal(c.host), IsLive(c.host))
		}
	}
}

func TestURLs(t *testing.T) {
	const s = "See [a](https://a.example/x?y=1), or `wss://b.example`. Then http://c.example."
	var got []string
	for _, r := range URLs(s) {
		got = append(got, r.Of(s))
	}
	if want := []string{"https://a.example/x?y=1", "wss://b.example", "http://c.example"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBlocks(t *testing.T) {
	const s = "# Title\none\ntwo\n\n- item\n| a |\n````SH x\n```\ncode\n````\nseen <!-- unseen -->\n~~~\nopen"
	type block struct {
		kind       BlockKind
		text, info string
	}
	var got []block
	for _, b := range Blocks(s) {
		got = append(got, block{b.Kind, b.Of(s), b.Info})
	}
	want := []block{
		{Heading, "# Title", ""}, {Paragraph, "one\ntwo", ""}, {ListItem, "item", ""}, {TableRow, "| a |", ""},
		{Fence, "```\ncode\n", "sh"}, {Paragraph, "seen ", ""}, {Comment, " unseen ", ""}, {Fence, "open", ""},
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestUTF16WithNoMarkIsRead(t *testing.T) {
	if got := Decode([]byte("i\x00e\x00x\x00")); !strings.HasSuffix(got, "\niex") {
		t.Errorf("got %q", got)
	}
}
