package corpus

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

var update = flag.Bool("update", false, "rewrite the expected reports")

// unpackSamples writes each sample to a folder that is named after it.
func unpackSamples(tb testing.TB) []string {
	tb.Helper()
	archives, _ := filepath.Glob("testdata/samples/*.txtar")
	var dirs []string
	for _, path := range archives {
		dirs = append(dirs, unpack(tb, path))
	}
	return dirs
}

func unpack(tb testing.TB, path string) (dir string) {
	tb.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for i, f := range archive.Files {
		if name, isEncoded := strings.CutSuffix(f.Name, " (base64)"); isEncoded {
			archive.Files[i].Name = name
			if archive.Files[i].Data, err = base64.StdEncoding.AppendDecode(nil, f.Data); err != nil {
				tb.Fatal(err)
			}
		}
	}
	files, err := txtar.FS(archive)
	if err != nil {
		tb.Fatal(err)
	}
	dir = filepath.Join(tb.TempDir(), strings.TrimSuffix(filepath.Base(path), ".txtar"))
	if err := os.CopyFS(dir, files); err != nil {
		tb.Fatal(err)
	}
	return dir
}

func vetFolder(tb testing.TB, dir string) *finding.Report {
	tb.Helper()
	opened, err := new(target.Opener).OpenPath(dir)
	if err != nil {
		tb.Fatal(err)
	}
	defer opened.Close()
	report, err := vet.Vetter{Options: scan.Options{Limits: walk.DefaultLimits}}.Vet(tb.Context(), opened.Subject)
	if err != nil {
		tb.Fatal(err)
	}
	report.Target.Source = filepath.Base(dir)
	return report
}

func TestSamplesGiveTheirReports(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../docs/report.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range append(unpackSamples(t), "weather-mcp") {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			got := indentedJSON(t, vetFolder(t, dir))
			parsed, _ := jsonschema.UnmarshalJSON(bytes.NewReader(got))
			if err := schema.Validate(parsed); err != nil {
				t.Error(err)
			}
			expected := filepath.Join("testdata/samples", filepath.Base(dir)+".report.json")
			if *update {
				if err := os.WriteFile(expected, got, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(expected); !bytes.Equal(got, want) {
				t.Errorf("the report differs from %s; run with -update, and read the diff", expected)
			}
		})
	}
}

func indentedJSON(t *testing.T, report *finding.Report) []byte {
	t.Helper()
	var line, indented bytes.Buffer
	reporter, err := reporters.New(reporters.JSON, &line, reporters.Options{Version: "0.0.0"})
	if err == nil {
		err = reporter.Add(report)
	}
	if err == nil {
		err = json.Indent(&indented, line.Bytes(), "", "  ")
	}
	if err != nil {
		t.Fatal(err)
	}
	return indented.Bytes()
}

// Each harmless case is something that a scanner has been reported to get wrong.
// One that holds a client's own files, or quotes an attack, is a txtar archive, or an agent at work in this repository would load them.
func TestHarmlessCases(t *testing.T) {
	table, err := os.ReadFile("testdata/harmless/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		name, verdicts, lists, why := row[0], strings.Split(row[1], "|"), row[2], row[3]
		dir := filepath.Join("testdata/harmless", name)
		if _, err := os.Stat(dir); err != nil {
			dir = unpack(t, dir+".txtar")
		}
		report := vetFolder(t, dir)
		if !slices.Contains(verdicts, string(report.Verdict())) {
			t.Errorf("%s is %s. %s", name, report.Verdict(), why)
		}
		counts := map[string]int{"tools": len(report.Inventory.Tools), "skills": len(report.Inventory.Skills), "servers": len(report.Inventory.Servers)}
		if kind, want, ok := strings.Cut(lists, "="); ok && strconv.Itoa(counts[kind]) != want {
			t.Errorf("%s lists %d %s, not %s", name, counts[kind], kind, want)
		}
	}
}
