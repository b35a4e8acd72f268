package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
)

// calls lists the callees under n, in order. Without deep it stays out of
// functions, which leaves what runs when the file is loaded.
func calls(n Node, deep bool) (names []string) {
	switch n.Type() {
	case "call_expression", "call":
		names = append(names, n.Field("function").Text())
	case "function_declaration":
		if !deep {
			return nil
		}
	}
	for child := range n.Children() {
		names = append(names, calls(child, deep)...)
	}
	return names
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		language fact.Language
		source   string
	}{
		{fact.JavaScript, "/* no() */ const s = 'é no()'; a.b(`${c()}`)"},
		{fact.TypeScript, "const s: Map<string, T> = a.b<T>(<T>c())"},
		{fact.TSX, "const s = <p id={a.b()}>no() {c()}</p>"},
		{fact.Python, "# no()\ndef f():\n    a.b(f'é {c()}')\n"},
		{fact.Go, "package p\n// no()\nfunc f() { a.b(`é no()`, c()) }\n"},
	} {
		f := NewParser(1<<20).Parse(c.language, c.source)
		if got := calls(f.Root, true); !slices.Equal(got, []string{"a.b", "c"}) || len(f.Failures) > 0 || f.Folds() {
			t.Errorf("%s: calls %q, failures %v, folds %t", c.language, got, f.Failures, f.Folds())
		}
	}
}

func TestNode(t *testing.T) {
	const source = "'é';\nclass A { static m() {} }"
	class := NewParser(1<<20).Parse(fact.JavaScript, source).Root.Child("class_declaration")
	method := class.Field("body").First()
	name := method.Field("name")
	if start, end := name.Range(); start != strings.Index(source, "m(") || end != start+1 {
		t.Errorf("the name lies at bytes %d to %d", start, end)
	}
	if name.FieldName() != "name" || method.Before(name) != "static " {
		t.Errorf("the name fills %q, after %q", name.FieldName(), method.Before(name))
	}
	absent := class.Field("none").First().Child("none")
	if _, end := absent.Range(); absent.Exists() || absent.Folded() || absent.Type() != "" || absent.Text() != "" || absent.FieldName() != "" || end != 0 {
		t.Error("an absent node is not empty")
	}
}

func TestLineEndsHideNothing(t *testing.T) {
	scripts := []fact.Language{fact.JavaScript, fact.TypeScript, fact.TSX}
	for _, c := range []struct {
		languages []fact.Language
		source    string
	}{
		{scripts, "// note\rhidden()\n"},
		{scripts, "// note\u2028hidden()\n"},
		{scripts, "// note\u2029hidden()\n"},
		{scripts, "#!/bin/node\u2028hidden()\n"},
		{scripts, "s = '\u2028 no()'; hidden()\n"},
		{scripts, "/* \x00 */ hidden()\n"},
		{scripts, "x = 1 <!-- `\nhidden()\n// `\n"},
		{scripts, "<!-- /*\nhidden()\n// */\n"},
		{scripts, "x = 1\n--> `\nhidden()\n// `\n"},
		{[]fact.Language{fact.Python}, "# note\rhidden()\n"},
	} {
		for _, language := range c.languages {
			if got := calls(NewParser(1<<20).Parse(language, c.source).Root, false); !slices.Equal(got, []string{"hidden"}) {
				t.Errorf("%s %q: calls %q", language, c.source, got)
			}
		}
	}
}

// bundle repeats a module, numbered by its "%[1]d", until the file must be cut into pieces.
func bundle(opening, module, closing string) string {
	var b strings.Builder
	b.WriteString(opening)
	for i := 0; b.Len() < pieceBytes+pieceBytes/8; i++ {
		fmt.Fprintf(&b, module, i)
	}
	return b.String() + closing
}

// leaves lists the type and the place of each node that has no children.
func leaves(n Node, found []string) []string {
	before := len(found)
	for child := range n.Children() {
		found = leaves(child, found)
	}
	if start, end := n.Range(); len(found) == before {
		found = append(found, fmt.Sprint(n.Type(), start, end))
	}
	return found
}

func TestFoldedBundleEqualsWholeParse(t *testing.T) {
	body := `if(/[}"]/.test(e))return f%[1]d("}",e/2);/* { */e.s=` + "`{${g({a:1})}`;" + `e.t="` + strings.Repeat("text ", 60) + `"`
	for name, source := range map[string]string{
		"webpack": bundle("(()=>{var m={", "%[1]d:(e,t,r)=>{"+body+"},", "};start(m)})();"),
		"esbuild": bundle("#!/usr/bin/env node\n", "// lib/%[1]d.js\nvar r%[1]d = __commonJS({\n  \"lib.js\"(e) {\n"+body+"\n  }\n});\n", "start();\n"),
	} {
		t.Run(name, func(t *testing.T) {
			f := NewParser(1<<20).Parse(fact.JavaScript, source)
			atFirst := 1<<20 - int(f.parser.room.Load())
			whole := Node{f, must(f.grammar.parse([]byte(source)))}
			if !f.Folds() || atFirst*2 > len(whole.nodes) {
				t.Errorf("%d of %d nodes were parsed before any was asked for", atFirst, len(whole.nodes))
			}
			if got, want := leaves(f.Root, nil), leaves(whole, nil); !slices.Equal(got, want) || len(f.Failures) > 0 {
				t.Errorf("the trees differ: %d leaves, want %d; failures %v", len(got), len(want), f.Failures)
			}
		})
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var padding = "/*" + strings.Repeat(" ", LargeFrom) + "*/"

// Each trick holds a brace that is no bracket. Were the outline to count it,
// the call between two such functions would be folded into the first, and
// would seem never to run.
func TestFalseBracesHideNothing(t *testing.T) {
	for _, trick := range []string{
		`x = "@"`, `x = '\'@'`, "x = `@`", "x = `${`@`}`", "x = `\\\\\\${@`", "/* @ */", "// @",
		"x = /@/", "x = /[/]@/", `x = /\/@/`, "return /@/", "if (x) /@/", "if /**/ (x) /@/", "with (x) /@/",
		"for await (x of y) /@/", "x = new /@/", "x instanceof /@/", "x = [.../@/]", "x = // note\n/@/",
		"x =\u00a0/@/", "for (;;) break\n/@/", "x = ++/@/.y", "x = 1. in /@/",
		"x = 1 <!-- @", "x = 1\n--> @",
	} {
		with := func(brace string) string { return strings.ReplaceAll(trick, "@", brace) }
		checkHidden(t, fmt.Sprintf("async function a() {%s;\n%s\n}\nhidden();\nasync function b() {\n%s\n}", padding, with("{"), with("}")))
	}
}

// Each trick holds real brackets where the outline could take them for part of
// a comment or a regular expression.
func TestTrueBracesHideNothing(t *testing.T) {
	for _, trick := range []string{
		"// note\u2028@", "// note\u2029@", "// note\r@",
		"x = {} / 1; @ 1 / 1", "x /**/ / 1; @ 1 / 1", "motif(x) / 1; @ 1 / 1", "x.if(y) / 1; @ 1 / 1",
		"of / 1; @ 1 / 1", "x. return / 1; @ 1 / 1", "/x/ / 1; @ 1 / 1", "x-->0; @",
	} {
		checkHidden(t, fmt.Sprintf("function a() {%s;\n%s\n}", padding, strings.ReplaceAll(trick, "@", "} hidden(); function b() {")))
	}
}

func checkHidden(t *testing.T, source string) {
	t.Helper()
	if got := calls(NewParser(1<<20).Parse(fact.JavaScript, source).Root, false); !slices.Contains(got, "hidden") {
		t.Errorf("the call is hidden in %q", strings.Replace(source, padding, "", 1))
	}
}

func TestPlainSlashesStillFold(t *testing.T) {
	for _, code := range []string{"if (x) {}/a/.test(y)", "if (x) /a/.test(y)", "f(x)/2, g(y/3)", "x = () => /a/", "while (x-->0);"} {
		if !NewParser(1<<20).Parse(fact.JavaScript, "function a() {"+padding+code+"}").Folds() {
			t.Errorf("%q is not folded", code)
		}
	}
}

func TestEscapedNamesAreListed(t *testing.T) {
	source := padding + `"\n"; /\d/; \u0065val(x)`
	if got, want := NewParser(1<<20).Parse(fact.JavaScript, source).Escapes(), []int{strings.Index(source, `\u`)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnfinishedEndHidesNothing(t *testing.T) {
	for _, end := range []string{"{", "}", `"\`, "`\\", "`${", "`$", "/*", "/", "x=/[\\", "<!--", "-->"} {
		checkHidden(t, padding+"hidden();\n"+end)
	}
}

func TestEndlessNestingGetsNoOutline(t *testing.T) {
	for depth, want := range map[int]bool{maxDepth: true, 2 * mostOpen: false} {
		if got := len(outlineOf(strings.Repeat("[", depth)+strings.Repeat("]", depth)).brackets) > 0; got != want {
			t.Errorf("%d deep: outlined is %t", depth, got)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		source string
		want   error
	}{
		{strings.Repeat("(", maxDepth) + "1" + strings.Repeat(")", maxDepth), errTooDeep},
		{strings.Repeat(" ", maxUnitBytes+1), errTooLarge},
		{"[" + strings.Repeat("a,", maxUnitBytes/2-1) + "]", errTooLarge},
	} {
		if f := NewParser(1<<20).Parse(fact.Python, c.source); len(f.Failures) != 1 || !errors.Is(f.Failures[0].Err, c.want) || f.Failures[0].End != len(c.source) {
			t.Errorf("got %v, want %q for the whole file", f.Failures, c.want)
		}
	}
	if f := NewParser(1<<20).Parse(fact.JavaScript, strings.Repeat("a = ) 1;\n", 300)); len(f.Failures) == 0 {
		t.Error("noise is no failure")
	}
	if f := NewParser(1<<20).Parse(fact.JavaScript, "a = ) 1;\nb()"); len(f.Failures) > 0 || !slices.Contains(calls(f.Root, true), "b") {
		t.Errorf("a small error spoils the file: %v", f.Failures)
	}
}

func TestALongStringTakesNoRoom(t *testing.T) {
	source := "f('" + strings.Repeat("a,", 1<<20) + "')"
	if f := NewParser(100).Parse(fact.JavaScript, source); len(f.Failures) > 0 || !slices.Equal(calls(f.Root, true), []string{"f"}) {
		t.Errorf("failures: %v", f.Failures)
	}
}

func TestAFullParserRefusesLargeFiles(t *testing.T) {
	p := NewParser(10)
	if f := p.Parse(fact.JavaScript, "a(); b(); c(); d()"); len(f.Failures) > 0 || !p.IsFull() {
		t.Fatalf("failures %v, full %t", f.Failures, p.IsFull())
	}
	if f := p.Parse(fact.JavaScript, padding+"a()"); len(f.Failures) != 1 {
		t.Errorf("failures: %v", f.Failures)
	}
}

// FuzzOutline holds that whatever the text, the brackets lie within it, in order, and nest.
func FuzzOutline(f *testing.F) {
	body := "(){" + strings.Repeat("a;", smallestBody)
	for _, seed := range []string{"f" + body + "}", "`${f" + body + "}}`", "a/=/[/]{/;f" + body + "/*}*/}", "<!--\n-->{'\\", "x=/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var open []int
		last := -1
		for _, b := range outlineOf(source).brackets {
			for len(open) > 0 && open[len(open)-1] <= b.Start {
				open = open[:len(open)-1]
			}
			if b.Start <= last || b.End <= b.Start || b.End > len(source) || len(open) > 0 && b.End >= open[len(open)-1] {
				t.Fatalf("bracket %v after one at %d, inside those that end at %v", b, last, open)
			}
			last, open = b.Start, append(open, b.End)
		}
	})
}
