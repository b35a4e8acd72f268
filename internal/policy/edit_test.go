package policy

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/finding"
)

func TestAWaiverIsOnlyInserted(t *testing.T) {
	const (
		seal  = "000000000000000000000000"
		old   = "{rule: DROP-SITE, reason: old}"
		flow  = `{rule: DOWNLOAD-EXEC, target: ./a, fingerprint: "` + seal + `", reason: "no: #1"}`
		block = "- rule: DOWNLOAD-EXEC\n  target: ./a\n  fingerprint: \"" + seal + "\"\n  reason: \"no: #1\"\n"
	)
	indented := "  " + strings.ReplaceAll(strings.TrimSuffix(block, "\n"), "\n", "\n  ") + "\n"
	// Each text has the insertion between « and », and what it replaces between ‹ and ›.
	for _, marked := range []string{
		"# Ours.\nversion: 1   # keep\n# The end.\n«waivers:\n" + indented + "»",
		"---\nversion: 1\n«waivers:\n" + indented + "»...\n",
		"version: 1\nwaivers:\n- " + old + " # why\n«" + block + "»\n# Grades.\nrules: {}\n",
		"version: 1\nwaivers:\n  # First.\n  -\n    rule: DROP-SITE\n    reason: |\n      old\n      # more\n«" + indented + "»  # - rule: X\n",
		"version: 1\nwaivers:‹ []› # none\n«" + indented + "»rules: {}\n",
		"version: 1\nwaivers: # none\n«" + indented + "»\nrules: {}\n",
		"waivers:‹ ~›\n«" + indented + "»version: 1\n",
		"version: 1\nwaivers: [«" + flow + ", »" + old + "]\n",
		`{«waivers: [` + flow + `], »"version": 1}` + "\n",
	} {
		cut := func(open, end string) string {
			before, rest, _ := strings.Cut(marked, open)
			_, after, _ := strings.Cut(rest, end)
			return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(before + after)
		}
		for _, save := range []func(string) []byte{
			func(s string) []byte { return []byte(s) },
			func(s string) []byte { return []byte(utf8BOM + strings.ReplaceAll(s, "\n", "\r\n")) },
			func(s string) []byte { return encodedLike([]byte("\xff\xfe"), s) },
		} {
			p, err := Parse("p", save(cut("«", "»")))
			if err != nil {
				t.Fatal(err)
			}
			got, err := p.Waive("p", []Acceptance{{Source: "a", IsPath: true, Rule: "DOWNLOAD-EXEC", Seal: seal}}, finding.Waiver{Reason: "no: #1"})
			if want := save(cut("‹", "›")); err != nil || string(got) != string(want) {
				t.Errorf("got %q, %v\nwant %q", got, err, want)
			}
		}
	}
}

func TestASharedListIsLeftAlone(t *testing.T) {
	p, err := Parse("p", []byte("version: 1\ninstallers: &none []\nwaivers: *none\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := p.Waive("p", []Acceptance{{Source: "npm:a", Rule: "DROP-SITE"}}, finding.Waiver{Reason: "ours"}); err == nil || !strings.Contains(err.Error(), "anchor") {
		t.Errorf("got %q, %v", got, err)
	}
}
