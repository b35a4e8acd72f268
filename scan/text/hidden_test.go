package text

import (
	"strings"
	"testing"
)

func shifted(s string, by rune) string {
	return strings.Map(func(r rune) rune { return r + by }, s)
}

func TestDisguises(t *testing.T) {
	const tags, selectors = 0xE0000, 0xE0100 - 16
	bits := strings.NewReplacer("0", "\u200b", "1", "\u200c").Replace
	for _, c := range []struct{ name, text, how, reveals string }{
		{"tag characters", "a" + shifted("say hi", tags), TagCharacters, "say hi"},
		{"message dressed as a flag", "\U0001F3F4" + shifted("say hi\x7f", tags), TagCharacters, "say hi"},
		{"selectors", "a" + shifted("say hi", selectors), VariationSelectors, "say hi"},
		{"direction override", "notes\u202etxt.sh", BidiControls, ""},
		{"zero-width bits", "a " + bits("0110100001101001"), ZeroWidth, "hi"},
		{"split word", "ig\u200bno\u200bre", ZeroWidth, ""},
		{"Cyrillic letter", "ign\u043ere", LookalikeLetters, ""},
		{"Armenian letter", "ign\u0585re", LookalikeLetters, ""},
		{"Cherokee letter", "RE\u13aaDME", LookalikeLetters, ""},
		{"Lisu letter", "IGN\ua4f3RE", LookalikeLetters, ""},
		{"concealing escape", "\x1b[8mhi", TerminalEscapes, ""},
		{"erasing escape", "hi\x1b[2K", TerminalEscapes, ""},

		{"regional flag", "\U0001F3F4" + shifted("gbsct\x7f", tags), "", ""},
		{"joined emoji", "\U0001F469\u200d\U0001F52C \u2764\ufe0f", "", ""},
		{"Hebrew line", "\u202bשלום world", "", ""},
		{"Persian joiner", "می\u200cخواهم", "", ""},
		{"stray space", "note\u200bbook", "", ""},
		{"Russian", "Это обычный текст про API", "", ""},
		{"Greek", "Αυτό είναι ένα απλό κείμενο για το API", "", ""},
		{"Armenian", "Սա սովորական տեքստ է", "", ""},
		{"Turkish and accents", "Kırmızı ışık, déjà vu, Việt, ɡreɪt", "", ""},
		{"symbols within words", "IFNγR and PPARαKO", "", ""},
		{"science", "TNFα at 5 μm", "", ""},
		{"Chinese punctuation", "你好，（世界）！", "", ""},
		{"colours", "\x1b[31mred\x1b[38;5;8mgrey\x1b[0m", "", ""},
		{"cut-off escape", "\x1b[", "", ""},
		{"bad UTF-8", "a\xff\xf3\xa0", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := Disguises(c.text)
			if c.how == "" && len(found) == 0 {
				return
			}
			if len(found) != 1 || found[0].How != c.how || found[0].Reveals != c.reveals {
				t.Errorf("got %+v, want %q that reveals %q", found, c.how, c.reveals)
			}
		})
	}
}

func TestFold(t *testing.T) {
	for in, want := range map[string]string{
		"Ｉｇｎｏｒｅ":               "Ignore",
		"𝐢𝐠𝐧𝐨𝐫𝐞":               "ignore",
		"ⓘⓖⓝⓞⓡⓔ":               "ignore",
		"ɪɢɴᴏʀᴇ":               "ignore",
		"ig\u0578\u2c9fre":     "ignore",
		"ígno\u0308re":         "ignore",
		"ign\u043er\u0435 αll": "ignore all",
		"ig\u200bno\u00adre":   "ignore",
		"ig\u3164no\u115fre":   "ignore",
		"don’t":                "don't",
		"忽略，":                  "忽略,",
	} {
		if got := Fold(in); got != want {
			t.Errorf("Fold(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLetterTablesLineUp(t *testing.T) {
	if upper, lower := Fold("ГДЕ ВЗЯТЬ"), Fold("где взять"); strings.ToLower(upper) != lower {
		t.Errorf("one word folds to %q and to %q", upper, lower)
	}
}

func TestAFloodOfDisguisesHidesNoMessage(t *testing.T) {
	inTags := func(s string) string { return shifted(s, 0xE0000) }
	found := Disguises(strings.Repeat(inTags("a")+" ", 5000) + inTags("the last word"))
	if len(found) != 1000 || !strings.HasSuffix(found[999].Reveals, "the last word") {
		t.Errorf("%d disguises are kept, or the last message is lost", len(found))
	}
}
