package policy

import (
	"strconv"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
)

// found lists what the policy's rule ACME finds in files, and their gaps.
func found(t *testing.T, policy string, files ...*fact.File) string {
	t.Helper()
	var got []string
	for _, c := range rules.Check(&fact.Target{Files: files}, rules.Given{Own: parse(t, policy).Rules()}) {
		switch at := c.Marks[0].At; c.Rule.ID {
		case "ACME":
			got = append(got, at.File.Path+":"+at.Text())
		case "UNREAD-CONTENT":
			got = append(got, c.Message.String())
		}
	}
	return strings.Join(got, " ")
}

func queryRule(language, query string) string {
	return "query_rules: [{id: acme, title: Acme, language: " + language + ", query: " + strconv.Quote(query) + "}]"
}

func TestQueryRules(t *testing.T) {
	files := []*fact.File{
		{Path: "a.py", Language: fact.Python, Text: "md5(md5)\nsha1(b) # md5(c)\nif old:\n  crc(d)\n"},
		{Path: "b.tsx", Language: fact.TSX, Text: "const a = <p>{md5(x)}</p>;"},
	}
	const call = "((call function: (_) @finding arguments: (argument_list (_) @arg)) "
	for query, want := range map[string]string{
		call + `(#eq? @finding "md5"))`:                 "a.py:md5",
		call + `(#eq? @finding @arg))`:                  "a.py:md5",
		call + `(#not-eq? @finding "md5"))`:             "a.py:sha1 a.py:crc",
		call + `(#match? @finding "\\d$"))`:             "a.py:md5 a.py:sha1",
		call + `(#not-match? @finding "\\d$"))`:         "a.py:crc",
		call + `(#any-of? @finding "crc" "sha1"))`:      "a.py:sha1 a.py:crc",
		call + `(#not-any-of? @finding "crc" "sha1"))`:  "a.py:md5",
		call + `(#not-eq? @arg "b")) (block) @except`:   "a.py:md5",
		call + `(#eq? @finding "md5") (#eq? @arg "b"))`: "",
	} {
		if got := found(t, queryRule("python", query), files...); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	if got := found(t, queryRule("TypeScript", "(call_expression) @finding"), files...); got != "b.tsx:md5(x)" {
		t.Errorf("in TSX: got %q", got)
	}
}

func TestABadQueryNamesItsRuleAndPosition(t *testing.T) {
	for query, want := range map[string]string{
		"(call) @finding\n  (cal)":                    "line 2, column 4: the grammar has no such node",
		"(call nam: (_)) @finding":                    "line 1, column 7: the grammar has no such field",
		"(call @finding":                              "line 1, column 7: invalid syntax",
		"(call) @found":                               "line 1, column 1: nothing is captured as @finding",
		`((call) @finding (#eq? @other "a"))`:         "line 1, column 25: no such capture",
		`((call) @finding (#eq? @finding))`:           "line 1, column 19: wrong number of arguments",
		`((call) @finding (#any-of? @finding))`:       "line 1, column 19: #any-of? needs a capture",
		`((call) @finding (#contains? @finding "a"))`: "line 1, column 19: #contains? is not one of",
		`((call) @finding (#match? @finding "("))`:    "line 1, column 36: error parsing regexp",
		strings.Repeat("(", 100):                      "line 1, column 65: a query may nest 64 deep at most",
	} {
		_, err := Parse("p.yaml", []byte("version: 1\n"+queryRule("python", query)))
		if want = "p.yaml:2: the query of ACME is wrong at its " + want; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", query, err, want)
		}
	}
}

func TestAQueryThatIsCutShortIsAGap(t *testing.T) {
	for _, c := range []struct{ query, code, why string }{
		{`((object (pair) @a (pair) @finding) (#eq? @a @finding) (#eq? @a ""))`, "x = {" + strings.Repeat("a: 1,", 500) + "}", "in too many ways"},
		{"(call_expression) @finding", "a" + strings.Repeat(".b()", 1000), "nested too deeply"},
		{"(array (number)+ @finding)", "[" + strings.Repeat("1,", 5000) + "]", "too long a list"},
		{"(array) @finding", strings.Repeat(" ", 5<<20), "too large to parse"},
	} {
		got := found(t, queryRule("javascript", c.query), &fact.File{Path: "a.js", Language: fact.JavaScript, Text: c.code})
		if !strings.Contains(got, "the query of ACME was cut short") || !strings.Contains(got, c.why) {
			t.Errorf("%s: got %.200q, want a gap: %s", c.query, got, c.why)
		}
	}
}
