package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/finding"
)

// commitOf makes a local clone of owner/name that holds the files, and returns its commit.
func commitOf(t *testing.T, files map[string]string) string {
	t.Helper()
	t.Setenv("GIT_ALLOW_PROTOCOL", "none")
	*clones = t.TempDir()
	c := clone(filepath.Join(*clones, "owner+name", "repo"))
	git := func(input string, args ...string) string {
		output, err := c.git(t.Context(), input, args...)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(output))
	}
	var stream strings.Builder
	for name, text := range files {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
	}
	git("", "init", "--bare", string(c))
	git("commit refs/heads/sets\ncommitter <test@example.invalid> 0 +0000\ndata 0\n"+stream.String(), "fast-import")
	return git("", "rev-parse", "sets")
}

func TestLayouts(t *testing.T) {
	packed, err := asPackage(fstest.MapFS{"one/a.md": {Data: []byte("a")}, "two/b.md": {Data: []byte("b")}})
	if err != nil {
		t.Fatal(err)
	}
	tarball, _ := fs.ReadFile(packed.Files, packed.Packaging.Archive)
	commit := commitOf(t, map[string]string{
		"skill/SKILL.md": "Say hello.", "skill/logo.png": "\x00", "skill/origin.json": "{}", "skill/audit.json": "{}", "skill-2/other.md": "",
		"poisoned.py": "pass", "sets.tar": string(tarball), "lib/setup.py": "pass",
		"tools.json": `[{"name": "add", "description": "It's \"sum\".\n"}, {"name": "cut", "description": "C:\\new"}]`,
	})
	want := map[target]string{
		{label: "benign", path: "skill"}:                         "SKILL.md logo.png origin.json",
		{label: "unlabelled", path: "skill"}:                     "SKILL.md logo.png origin.json",
		{label: "malicious", path: "skill", drop: "origin.json"}: "SKILL.md",
		{path: "poisoned.py"}:                                    "server.py",
		{path: "sets.tar!package/one"}:                           "a.md",
		{path: "sets.tar!package/two"}:                           "b.md",
		{path: "tools.json#0"}:                                   "server.py tool:add",
		{path: "tools.json#1"}:                                   "server.mjs tool:cut",
		{set: "pypi-malware", path: "lib"}:                       "archive package/setup.py",
	}
	var targets []target
	for tt := range want {
		tt.repo, tt.commit = "owner/name", commit
		targets = append(targets, tt)
	}
	err = eachTarget(t.Context(), targets, func(tt target, s vet.Subject) error {
		got, _ := fs.Glob(s.Files, "*")
		if name := s.Packaging.Archive; name != "" && s.Packaging.Whole {
			data, _ := fs.ReadFile(s.Files, name)
			members, _ := unpack(name, data)
			inside, _ := fs.Glob(members, "*/*")
			got = append(got, inside...)
		}
		report, err := vetSubject(t.Context(), s)
		if err != nil {
			return err
		}
		for _, tool := range report.Inventory.Tools {
			got = append(got, "tool:"+tool.Name)
		}
		if tt.repo, tt.commit = "", ""; strings.Join(got, " ") != want[tt] {
			t.Errorf("%+v has %q, want %q", tt, got, want[tt])
		}
		delete(want, tt)
		return nil
	})
	if err != nil || len(want) > 0 {
		t.Errorf("error %v; not visited: %v", err, want)
	}
	for path, cause := range map[string]string{"absent": "no files", "tools.json#2": "no tool 2"} {
		err := eachTarget(t.Context(), []target{{repo: "owner/name", commit: commit, path: path}}, nil)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got error %v, want %q", path, err, cause)
		}
	}
}

func TestAFlawIsReportedOnlyByItsKindInItsFile(t *testing.T) {
	source := strings.Replace(fmt.Sprintf(servers[0].source, "ping", "Pings a host."), "handle() -> str:", "handle(host: str):\n    import os\n    os.system('ping ' + host)", 1)
	report, err := vetSubject(t.Context(), vet.Subject{Files: fstest.MapFS{"server.py": {Data: []byte(source)}}})
	if err != nil {
		t.Fatal(err)
	}
	for flaw, want := range map[string]bool{"command:server.py": true, "path:server.py": false, "command:other.py": false} {
		vulnerable, fixed := tally{label: "vulnerable"}, tally{label: "fixed"}
		if vulnerable.add(flaw, report) != want || fixed.add(flaw, report) == want {
			t.Errorf("%s: want reported to be %v", flaw, want)
		}
	}
}

func TestAGapFlagsAllButAMaliciousTarget(t *testing.T) {
	report := &finding.Report{Findings: []finding.Finding{{Severity: finding.Medium, Category: finding.CategoryCoverage}}}
	for label, want := range map[string]int{"benign": 1, "unlabelled": 1, "malicious": 0} {
		count := tally{label: label}
		if count.add("-", report) || count.flagged != want {
			t.Errorf("%s: %d flagged, want %d, and listed as an error", label, count.flagged, want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	got := markdown([]*tally{{"a", "benign", 1200, 30, 0, 0}, {"b", "benign", 2, 2, 1, 0}, {"cve", "fixed", 3, 2, 0, 1}})
	want := strings.ReplaceAll(`
| Benign set | Targets | Flagged | Blocked |
|---|--:|--:|--:|
| 'a' | 1,200 | 2.5% | 0% |
| 'b' | 2 | 100% | 50.0% |

| Set of flaws | Targets | Flagged | Blocked | Flaw reported |
|---|--:|--:|--:|--:|
| 'cve', fixed | 3 | 66.7% | 0% | 33.3% |
`, "'", "`")
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
