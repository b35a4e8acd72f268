package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

const json5 fact.Language = "json5"

func snippet(text string) fact.Snippet { return (&fact.File{Text: text}).Span(0, len(text)).Snippet() }

func parse(language fact.Language, text string) (*document.Value, error) {
	if language == json5 {
		return document.ParseJSON5(snippet(text))
	}
	return document.Parse(language, snippet(text))
}

func TestValuesAndTheirPlaces(t *testing.T) {
	for _, c := range []struct {
		language fact.Language
		text     string
	}{
		{fact.JSON, `{"A": {"b": 1}, /* c */ "a": {"n": null, "b": "found",}} // end`},
		{json5, `{a: {n: null, \u0062: 'found', c: +1, d: .5,}} // end`},
		{fact.YAML, "base: &base {b: other, n: ~}\na:\n  b: found\n  <<: *base\n"},
		{fact.YAML, "x: &x {b: found}\ny: &y {b: other}\na: {<<: [*x, *y]}\n"},
		{fact.TOML, "[[c]]\nb = 1\n[a]\nb = 'found'\n"},
	} {
		root, err := parse(c.language, c.text)
		if err != nil {
			t.Fatalf("%s: %v", c.text, err)
		}
		if v := root.Get("a").First("n", "b"); v.String() != "found" || !strings.Contains(v.At.Text(), "found") || root.Duplicates() != nil {
			t.Errorf("%s: got %+v, and %d duplicates", c.text, v, len(root.Duplicates()))
		}
	}
}

func TestBombsAreRefused(t *testing.T) {
	const deep = 1_000_000
	repeat := strings.Repeat
	levels := []string{"a0: &a0 [x, x]\n"}
	for i := range 60 {
		levels = append(levels, fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i))
	}
	aliases := strings.Join(levels, "")
	for name, c := range map[string]struct {
		language fact.Language
		text     string
	}{
		"JSON lists":       {fact.JSON, repeat("[", deep) + repeat("]", deep)},
		"JSON5 lists":      {json5, repeat("[", deep) + repeat("]", deep)},
		"JSON values":      {fact.JSON, "[" + repeat("1,", deep) + "1]"},
		"JSON5 values":     {json5, "[" + repeat("1,", deep) + "1]"},
		"YAML values":      {fact.YAML, repeat("-\n", deep)},
		"TOML values":      {fact.TOML, "a = [" + repeat("1,", deep) + "1]"},
		"JSON5 code":       {json5, "{a: run()}"},
		"YAML lists":       {fact.YAML, repeat("[", deep) + repeat("]", deep)},
		"YAML items":       {fact.YAML, repeat("- ", deep)},
		"YAML aliases":     {fact.YAML, aliases},
		"YAML cycle":       {fact.YAML, "a: &a {<<: *a}"},
		"YAML large alias": {fact.YAML, "a: &a " + repeat("x", deep) + "\nb: [" + repeat("*a,", deep/10) + "]"},
		"TOML lists":       {fact.TOML, "a = " + repeat(`["]",`, deep)},
		"TOML dotted key":  {fact.TOML, repeat("a.", deep/10) + "a = 1"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := parse(c.language, c.text); err == nil {
				t.Error("it was accepted")
			}
		})
	}
}

func TestManyKeys(t *testing.T) {
	const keys = 50_000
	for language, format := range map[fact.Language]string{fact.JSON: `"k%d": 1,`, json5: "k%d: 1,", fact.YAML: "k%d: 1\n", fact.TOML: "k%d = 1\n"} {
		var b strings.Builder
		for i := range keys {
			fmt.Fprintf(&b, format, i)
		}
		text := b.String()
		if strings.HasSuffix(text, ",") {
			text = "{" + text + "}"
		}
		if root, err := parse(language, text); err != nil || len(root.Children) != keys {
			t.Errorf("%s: keys were lost: %v", language, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, null, {"b": "\u00e9"}]} // c`, "{a: ['b', -1,],}", "a: &a {b: [é]}\nc:\n  <<: *a\n  d: |\n    e\n---\n- f", "[[a.b]]\nc = {d = [1, \"e\"]}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check := func(v *document.Value) {
			if v.At.Start < 0 || v.At.Start > v.At.End || v.At.End > len(text) || v.Key != "" && v.KeyAt.File == nil {
				t.Fatalf("a value lies at %d to %d", v.At.Start, v.At.End)
			}
		}
		for _, language := range []fact.Language{fact.JSON, json5, fact.YAML, fact.TOML} {
			if root, err := parse(language, text); err == nil {
				root.Walk(check)
			}
		}
		root, _, _ := document.ParseFrontMatter(snippet(text))
		root.Walk(check)
	})
}

func TestJSONIsNoLooserThanTheClients(t *testing.T) {
	for _, text := range []string{``, `{a: 1}`, `{1: 1}`, `['a']`, `[01]`, `[+1]`, `[nul]`, `["\x41"]`, "[\"a\nb\"]", `[1 2]`, `[,]`, `{"a"}`, `[1] /*`, `[1]]`, `["a`} {
		if _, err := parse(fact.JSON, text); err == nil || !strings.HasPrefix(err.Error(), "line 1, column ") || strings.Contains(err.Error(), "nul") {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if root, err := parse(fact.JSON, `["\ud83d\ude00\/\"", -1e3]`); err != nil || strings.Join(root.Strings(), " ") != "\U0001F600/\" -1e3" {
		t.Errorf("got %q, %v", root.Strings(), err)
	}
}
