package policy

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// summary prints all of a policy but its functions.
func summary(p *Policy) string {
	s := fmt.Appendln(nil, p.grades, p.off, p.waivers, p.installers)
	for _, r := range p.ownRules {
		s = fmt.Appendln(s, r.ID, r.Severity, r.Title, r.Fix)
	}
	return string(s)
}

func TestVersion1OpensHoweverItIsSaved(t *testing.T) {
	const want = `map[ACME-HOST:critical NATIVE-BINARY:high] map[UNPINNED-VERSION:true] ` +
		`[{{It is a terminal server 2027-06-30} TOOL-SHELL-EXEC shell-mcp src/**  {  shell-mcp} p.yaml:8} ` +
		`{{A public example } ACME-TICKET   012345678901234567890123 {  .} p.yaml:13}] [https://tools.example.com/install.sh]
ACME-HOST high An internal host is named Use the public gateway.
ACME-TICKET medium A ticket is named Remove the text, or waive the finding in the policy.
`
	data, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	clean := strings.ReplaceAll(string(data), "\r", "")
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big,
		"comments":      strings.ReplaceAll(clean, "\n", " # why\n"),
		"letter case":   strings.NewReplacer("NATIVE", "native", "ACME", "Acme", "TOOL", "tool", "high", "HIGH", "off", "Off").Replace(clean),
		"closing marks": clean + "---\n",
	} {
		p, err := Parse("p.yaml", []byte(file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := summary(p); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func TestFaultsNameTheLine(t *testing.T) {
	const (
		v1     = "version: 1\n"
		waiver = v1 + "waivers:\n- rule: DROP-SITE\n  reason: ours\n  "
		rule   = v1 + "text_rules:\n- id: ACME\n  title: Acme\n  "
	)
	for file, want := range map[string]string{
		"":                        "1: the policy is empty",
		"# later\n":               "1: the policy is empty",
		"- a":                     "1: the policy must be a mapping",
		"rules: {}":               "1: the policy has no version",
		"version: one":            `1: version "one" is not valid`,
		"new: 1\nversion: 2":      "2: the policy is version 2",
		v1 + v1:                   `2: key "version" is already set on line 1`,
		v1 + "---\n" + v1:         "2: a second YAML document",
		v1 + "a: b: c":            "2: invalid YAML",
		v1 + "a:\n\tb: c":         "3: invalid YAML: found character that cannot start any token; line 3 is indented with a tab",
		"a:\u00a01\nb: c":         "2: invalid YAML: mapping values are not allowed in this context; line 1 has a no-break space",
		v1 + "# caf\xe9":          "2: this is not text",
		v1 + "waiver: []":         `2: unknown key "waiver" in the policy; did you mean "waivers"?`,
		v1 + "rules: &a {x: *a}":  `2: unknown rule "x"`,
		v1 + "rules: [a]":         "2: rules must be a mapping",
		v1 + "waivers: [~]":       `2: a waiver needs the key "rule"`,
		v1 + "text_rules: [a]":    "2: a text rule must be a mapping",
		v1 + "installers: a":      "2: installers must be a list",
		waiver + "path:":          "5: path is empty",
		waiver + "target: ''":     "5: target is empty",
		waiver + "path: 'a['":     "5: path \"a[\" is not a valid glob",
		waiver + "path: /src/*":   "5: path \"/src/*\" must be relative",
		waiver + "path: src/":     "5: path \"src/\" matches no file",
		waiver + "paths: a":       `5: unknown key "paths" in a waiver; did you mean "path"?`,
		waiver + "fingerprint: a": `5: fingerprint "a" is not 24 hex digits`,
		rule + "fix: a":           "3: a text rule needs either",
		rule + "pattern: '(?=a)'": "5: pattern is not valid RE2",
		rule + `pattern: 'a|\b'`:  `5: pattern "a|\\b" can match no text`,
		rule + "pattern: [abc]":   "5: pattern must be one regular expression",
		rule + "literals: []":     "5: literals is empty",
		rule + "literals: ['']":   "5: a literal is empty",

		v1 + "rules: {NATIVE-BINRY: low}":                 `2: unknown rule "NATIVE-BINRY"; did you mean NATIVE-BINARY?`,
		v1 + "rules: {DROP-SITE: severe}":                 `2: grade "severe" is not one of off, info`,
		v1 + "rules:\n  DROP-SITE: low\n  drop-site: off": "4: rule DROP-SITE is already graded on line 3",
		v1 + "waivers: [{rule: DROP-SITE}]":               `2: a waiver needs the key "reason"`,
		v1 + "installers: [http://a.example/i.sh]":        `2: installer "http://a.example/i.sh" must be the https URL`,
		v1 + "installers: [https://a.example/*]":          `2: installer "https://a.example/*" has a wildcard`,
		v1 + "installers: ['https://u:p@a.example/i.sh']": "2: an installer's URL must not hold a login",
		v1 + "text_rules: [{id: drop-site}]":              "2: id DROP-SITE belongs to a built-in rule",
		v1 + "text_rules: [{id: a/b}]":                    `2: id "A/B" must be words`,
		v1 + "text_rules: [{id: a, pattern: a}]":          "2: a text rule needs a title",
		waiver + "expires: 2027-02-30":                    `5: expires "2027-02-30" is not a date`,

		rule + "pattern: a\n  severity: off":                    `6: grade "off" is not one of info`,
		rule + "pattern: a\n- {id: acme, title: b, pattern: b}": "6: rule ACME is already defined on line 3",
	} {
		if _, err := Parse("p.yaml", []byte(file)); err == nil || !strings.HasPrefix(err.Error(), "p.yaml:"+want) {
			t.Errorf("%q: got %v, want p.yaml:%s", file, err, want)
		}
	}
}

func TestTheManualsExampleOpens(t *testing.T) {
	page, err := os.ReadFile("../../docs/policy.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	if _, err := Parse("policy.md", []byte(example)); err != nil {
		t.Error(err)
	}
}
