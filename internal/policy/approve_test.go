package policy_test

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/scan/fact"
)

func TestApproveKeepsTheRestOfTheFile(t *testing.T) {
	const entry = "    notes:\n      package: npm:notes-mcp\n      version: 1.4.2\n      runner: npx\n"
	const section = "allow:\n  servers:\n" + entry
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	wide := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	for name, c := range map[string]struct{ before, after string }{
		"no allowlist":     {"# Ours.\nversion:   1 # why\n\n# The end.\n", "# Ours.\nversion:   1 # why\n\n# The end.\n" + section},
		"no last line end": {"version: 1", "version: 1\n" + section},
		"document markers": {"---\nversion: 1\n...\n", "---\nversion: 1\n" + section + "...\n"},
		"empty allowlist":  {"version: 1\nallow:\n\n# Grades.\nrules: {}\n", "version: 1\n" + section + "\n# Grades.\nrules: {}\n"},
		"empty servers":    {"version: 1\nallow:\n  servers: {}\n", "version: 1\n" + section},
		"saved on Windows": {"\ufeff" + crlf("version: 1\n"), "\ufeff" + crlf("version: 1\n"+section)},
		"saved as UTF-16":  {wide("version: 1\n"), wide("version: 1\n" + section)},
		"one mapping":      {"# Ours.\n{version: 1}\n", "# Ours.\nversion: 1\n" + section},
		"other entries": {
			"version: 1\n# Approved.\nallow: # by us\n  servers:\n    # Ours.\n    wiki: {url: 'https://wiki.example/mcp'} # fine\n    # More to come.\n\n# Grades.\nrules:   {}\n",
			"version: 1\n# Approved.\nallow: # by us\n  servers:\n    # Ours.\n    wiki: {url: 'https://wiki.example/mcp'} # fine\n" + entry + "    # More to come.\n\n# Grades.\nrules:   {}\n",
		},
		"blank lines": {
			crlf("version: 1\nallow:\n  applies_to: all\n\n  servers:\n    a: {url: 'https://a.example'}\n\n\n    # Ours.\n    b: {url: 'https://b.example'}\n"),
			crlf("version: 1\nallow:\n  applies_to: all\n\n  servers:\n    a: {url: 'https://a.example'}\n\n\n    # Ours.\n    b: {url: 'https://b.example'}\n" + entry),
		},
		"an upgrade": {
			"version: 1\nallow:\n  servers:\n    notes: # ours\n      package: npm:notes-mcp\n      version: 1.0.0 # tested\n      integrity: sha512-AAAA\n",
			"version: 1\nallow:\n  servers:\n    notes: # ours\n      package: npm:notes-mcp\n      version: 1.4.2 # tested\n      runner: npx\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := policy.Parse("policy.yaml", []byte(c.before))
			if err != nil {
				t.Fatal(err)
			}
			after, err := p.Approve("policy.yaml", policy.Approval{Service: "notes", Ecosystem: fact.NPM, Name: "notes-mcp", Version: "1.4.2", Runner: "npx"})
			if err != nil || string(after) != c.after {
				t.Errorf("got %v:\n%s\nwant:\n%s", err, after, c.after)
			}
		})
	}
}

func TestApproveStartsAPolicy(t *testing.T) {
	want := policy.Approval{Service: "true", Ecosystem: fact.PyPI, Name: "notes", Version: "1.10", Egress: &policy.Egress{Hosts: []string{"*.notes.example"}}}
	text, err := (*policy.Policy)(nil).Approve("policy.yaml", want)
	if err != nil {
		t.Fatal(err)
	}
	p, _ := policy.Parse("policy.yaml", text)
	got := p.Allowlist().Service("true")
	if got == nil || got.Version != "1.10" || !got.Egress.Allows("API.notes.example.") || got.Egress.Allows("notes.example") || got.Egress.Allows("xnotes.example") {
		t.Errorf("got %+v from:\n%s", got, text)
	}
}

func TestABadAllowlistOrGateSettingNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"allow: {applies_to: most}":                                             `applies_to "most" is not one of servers, all`,
		"allow: {servers: {a: {package: npm:a}}}":                               `needs the key "version"`,
		"allow: {servers: {a: {package: a, version: 1.0.0}}}":                   "must start with npm:",
		"allow: {servers: {a: {package: npm:a@1.0.0, version: 1.0.0}}}":         "a name alone",
		"allow: {servers: {a: {package: npm:a, version: ^1.0.0}}}":              "must be exact",
		"allow: {servers: {a: {package: npm:a, version: 1.0.0, integrity: x}}}": "as the registry gives it",
		"allow: {servers: {a: {url: 'https://a.example', version: 1}}}":         "has a url",
		"allow: {servers: {a: {url: 'https://a.example', egress: }}}":           "write [] for no network",
		"allow: {servers: {a: {url: 'https://a.example', egress: [a.b/c]}}}":    "no scheme, port or path",
		"allow: {servers: {a: {url: 'https://a'}, a: {url: 'https://b'}}}":      "listed twice",
		"gate: {min_release_days: {other: -1}}":                                 "a whole number",
		"gate: {image_floors: {php: [8.3]}}":                                    "three numbers",
		"gate: {registries: ['https://me:pw@npm.example']}":                     "must not hold a login",
		"guard: {accept_proxy_variables: maybe}":                                "not one of false, true",
	} {
		_, err := policy.Parse("policy.yaml", []byte("version: 1\n"+text+"\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "policy.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestApproveCountsLinesAsYAMLDoes(t *testing.T) {
	const before = "# ours\u2028# and theirs\nversion: 1\nallow:\n  servers:\n    wiki:\n      url: https://wiki.invalid/\n"
	const entry, after = "    notes:\n      url: https://notes.invalid/\n", "gate:\n  cache_minutes: 5\n"
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		p, err := policy.Parse("p.yaml", []byte(strings.ReplaceAll(before+after, "\n", lineEnd)))
		if err != nil {
			t.Fatal(err)
		}
		got, err := p.Approve("p.yaml", policy.Approval{Service: "notes", URL: "https://notes.invalid/"})
		if err != nil || string(got) != strings.ReplaceAll(before+entry+after, "\n", lineEnd) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
