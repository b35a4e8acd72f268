package text

import "testing"

// FuzzReaders holds each reader of text to ranges that lie within it.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		"---\na: b\n---\n# A\n- `b` <!-- c -->\n\n|d|\n> ```sh\n> e\n> ```\n",
		"a\u200bb \U000e0041 \u202e \x1b[8m https://u:p@[::1]:80/a http://0x7f.1 --token=abc",
		"\xff\xfea\x00\r\x00\n\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		matter, _ := FrontMatter(s)
		ranges := append(append(CodeSpans(s), URLs(s)...), matter)
		for _, b := range Blocks(s) {
			ranges = append(ranges, b.Range, b.Heading, b.Lead)
		}
		for _, d := range Disguises(s) {
			ranges = append(ranges, d.Range)
		}
		for _, r := range ranges {
			if r.Start < 0 || r.Start > r.End || r.End > len(s) {
				t.Fatalf("a range lies at %d to %d", r.Start, r.End)
			}
		}
		if folded := Fold(Decode([]byte(s))); len(folded) > 32*len(s) {
			t.Fatalf("folding gives %d bytes", len(folded))
		}
		IsLive(Host(s))
		WordDiff(s[:len(s)/2], s[len(s)/2:])
	})
}

func FuzzDecodePayload(f *testing.F) {
	for _, seed := range []string{"aQBkAA==", "NFSA", "69 64", "%69d", "\x78\x9c\xcb\x4c\x01\x00\x01\x38\x00\xce"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, encoding := range []string{"base64", "base32", "hex", "url", "rot13", "reverse", "compress"} {
			if plain, ok := DecodePayload(encoding, s); ok && len(plain) > 3*max(len(s), maxPayload) {
				t.Fatalf("%s grows to %d bytes", encoding, len(plain))
			}
		}
	})
}
