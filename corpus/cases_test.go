package corpus

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/scan/finding"
)

// Each archive under testdata/cases is a small target with a model-labelled verdict. Its header has:
//
//	want: REVIEW|DO-NOT-INSTALL   the right verdicts; THREAT is any serious finding that is no gap
//	why: one sentence
//	lists: tools=1                if the inventory matters
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/cases/*/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			header := map[string]string{}
			for line := range strings.Lines(string(archive.Comment)) {
				name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				header[name] = value
			}
			report, want := vetFolder(t, unpack(t, path)), strings.Split(header["want"], "|")
			isThreat := func(f finding.Finding) bool {
				return f.Severity >= finding.Medium && f.Category != finding.CategoryCoverage
			}
			if !slices.Contains(want, string(report.Verdict())) && (!slices.Contains(want, "THREAT") || !slices.ContainsFunc(report.Findings, isThreat)) {
				t.Errorf("it is %s, and not %s. %s", report.Verdict(), header["want"], header["why"])
			}
			if tools, ok := strings.CutPrefix(header["lists"], "tools="); ok && strconv.Itoa(len(report.Inventory.Tools)) != tools {
				t.Errorf("it lists %d tools, and not %s", len(report.Inventory.Tools), tools)
			}
		})
	}
}
