package reporters

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/finding"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func load[T any](t *testing.T, name string) T {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return decode[T](t, string(data))
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func savedReports(t *testing.T, names ...string) (reports []*finding.Report) {
	t.Helper()
	for _, name := range names {
		reports = append(reports, load[*finding.Report](t, name))
	}
	return reports
}

func render(t *testing.T, format Format, opts Options, reports ...*finding.Report) string {
	t.Helper()
	opts.Version, opts.Decidable, opts.Rules = "0.1.0", true, load[[]finding.RuleDoc](t, "rules")
	var out strings.Builder
	if err := write(format, &out, opts, reports...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func write(format Format, w io.Writer, opts Options, reports ...*finding.Report) error {
	reporter, err := New(format, w, opts)
	if err != nil {
		return err
	}
	for _, report := range reports {
		if err := reporter.Add(report); err != nil {
			return err
		}
	}
	return reporter.Close()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("%s differs; if that is intended, run with -update. Got:\n%s", path, got)
	}
}

func mustContain(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestGolden(t *testing.T) {
	for _, c := range []struct {
		file    string
		format  Format
		opts    Options
		reports []string
	}{
		{"server-40.txt", Terminal, Options{Width: 40}, []string{"server"}},
		{"server-80.txt", Terminal, Options{Width: 80}, []string{"server"}},
		{"server-verbose.txt", Terminal, Options{Width: 120, Verbose: true}, []string{"server"}},
		{"server-color.ansi", Terminal, Options{Width: 80, Color: true}, []string{"server"}},
		{"several.txt", Terminal, Options{}, []string{"clean", "config"}},
		{"upgrade.txt", Terminal, Options{Width: 80}, []string{"upgrade"}},
		{"each.txt", Terminal, Options{Each: true}, []string{"clean", "config", "server", "upgrade"}},
		{"server.md", Markdown, Options{}, []string{"server"}},
		{"upgrade.md", Markdown, Options{}, []string{"upgrade"}},
		{"each.md", Markdown, Options{Each: true}, []string{"clean", "config"}},
		{"all.html", HTML, Options{}, []string{"clean", "config", "server", "upgrade"}},
		{"all.cdx.json", CycloneDX, Options{}, []string{"clean", "config", "server", "upgrade"}},
		{"all.jsonl", JSON, Options{}, []string{"clean", "config", "server"}},
		{"all.sarif", SARIF, Options{}, []string{"clean", "config", "server"}},
		{"clean.sarif", SARIF, Options{}, []string{"clean"}},
	} {
		t.Run(c.file, func(t *testing.T) {
			golden(t, c.file, render(t, c.format, c.opts, savedReports(t, c.reports...)...))
		})
	}
}

func TestRuleReference(t *testing.T) {
	opts := Options{Width: 80, Rules: load[[]finding.RuleDoc](t, "rules")}
	hit := []Example{{"index.js", "if (on) {\n\tsend(\"\u202e\", key); // " + strings.Repeat("long ", 16) + "\n}\n"}}
	miss := []Example{{"index.js", "send(city);"}, {"README.md", "Sends a city."}}

	var table, explained strings.Builder
	if err := errors.Join(WriteRules(&table, opts), WriteRule(&explained, opts.Rules[0], hit, miss, opts)); err != nil {
		t.Fatal(err)
	}
	golden(t, "rules.txt", table.String())
	golden(t, "explain.txt", explained.String())
}

func TestUnknownFormat(t *testing.T) {
	_, err := New("xml", io.Discard, Options{})
	if err == nil {
		t.Fatal("got no error")
	}
	mustContain(t, err.Error(), `"xml"`, "terminal", "json", "sarif")
}

func TestAddStreams(t *testing.T) {
	for _, format := range []Format{Terminal, JSON, CycloneDX} {
		var out bytes.Buffer
		reporter, _ := New(format, &out, Options{})
		if err := reporter.Add(&finding.Report{}); err != nil || out.Len() == 0 {
			t.Errorf("%s: wrote %d bytes before Close, error %v", format, out.Len(), err)
		}
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	errs := []error{WriteRules(closed, Options{}), WriteRule(closed, finding.RuleDoc{}, nil, nil, Options{})}
	for _, format := range Formats {
		errs = append(errs, write(format, closed, Options{}, &finding.Report{}))
	}
	for i, err := range errs {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("writer %d: got %v, want %v", i, err, io.ErrClosedPipe)
		}
	}
}
