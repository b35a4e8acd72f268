package gate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/internal/cli"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	fewestCases     = 150
	leastRecall     = 0.95
	mostFalseBlocks = 0.02
)

var sets = []string{"benign", "malicious", "invented", "lookalike", "retired", "models", "images"}

func TestEvaluation(t *testing.T) {
	var all tally
	var table strings.Builder
	for _, name := range sets {
		var own tally
		s := openSet(t, name)
		for _, c := range s.cases {
			report := s.gate(t, c.command)
			own.add(c, report.Verdict())
			all.add(c, report.Verdict())
			if decided := decidingRules(report); report.Verdict() != c.label {
				t.Logf("%s: %s: %s %s, and labelled %s", name, c.command, report.Verdict(), decided, c.label)
			} else if c.label != finding.Vetted && !slices.Contains(decided, c.rule) {
				t.Errorf("%s: %s: decided by %s, and not by %s", name, c.command, decided, c.rule)
			}
		}
		table.WriteString(own.row("`" + name + "`"))
	}
	table.WriteString(all.row("All"))
	recall, falseBlocks := float64(all.blocked)/float64(all.toBlock), float64(all.falseBlocks)/float64(all.cases-all.toBlock)
	fmt.Fprintf(&table, "\nBlock recall is %.1f%%, and false blocks are %.1f%%.", 100*recall, 100*falseBlocks)
	t.Log("\n" + table.String())

	if all.cases < fewestCases || recall < leastRecall || falseBlocks > mostFalseBlocks {
		t.Error("the gate falls short of its goals")
	}
	if page, err := os.ReadFile("../../docs/accuracy.md"); err != nil || !strings.Contains(text.Decode(page), table.String()) {
		t.Error("docs/accuracy.md does not give these figures", err)
	}
}

type labelled struct {
	label                 finding.Verdict
	rule, source, command string
}

// A set is its cases, with their registries running and their projects on disk.
type set struct {
	cases []labelled
	env   map[string]string
	dir   string
}

func openSet(t *testing.T, name string) set {
	t.Helper()
	file, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	s := set{cases: parseCases(t, string(file.Comment)), dir: t.TempDir()}
	entries := map[string]string{}
	for _, f := range file.Files {
		names, path, isFile := strings.Cut(f.Name, ">")
		path = strings.TrimSpace(path)
		if names == "" {
			write(t, filepath.Join(s.dir, path), f.Data)
		}
		for name := range strings.FieldsSeq(names) {
			if isFile {
				entries[name] += "-- " + path + " --\n"
			}
			entries[name] += string(f.Data)
		}
	}
	s.env = supplytest.Start(t, entries).Env()
	return s
}

func parseCases(t *testing.T, lines string) (cases []labelled) {
	t.Helper()
	labels := map[string]finding.Verdict{"block": finding.DoNotInstall, "review": finding.Review, "pass": finding.Vetted}
	for line := range strings.Lines(lines) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case len(words) < 4 || labels[words[0]] == "":
			t.Fatalf("%q is not a label, a rule, a source and a command", line)
		default:
			cases = append(cases, labelled{labels[words[0]], words[1], words[2], strings.Join(words[3:], " ")})
		}
	}
	return cases
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

// gate runs the whole command, with the default policy and no cache.
func (s set) gate(t *testing.T, command string) *finding.Report {
	t.Helper()
	var out, errs strings.Builder
	getenv := func(name string) string { return s.env[name] }
	cli.Run(t.Context(), []string{"gate", "--format", "json", "--dir", s.dir, command}, getenv, cli.Streams{Out: &out, Err: &errs})
	report := new(finding.Report)
	if err := json.Unmarshal([]byte(out.String()), report); err != nil {
		t.Fatalf("%s: %v: %s", command, err, &errs)
	}
	return report
}

// decidingRules lists the rules that would each give the report its verdict.
func decidingRules(report *finding.Report) (ids []string) {
	for _, f := range report.AllFindings() {
		if f.Severity >= finding.Medium && finding.Decide([]finding.Finding{f}) == report.Verdict() {
			ids = append(ids, f.Rule)
		}
	}
	return ids
}

type tally struct{ cases, simulated, toBlock, blocked, falseBlocks, asLabelled int }

func (n *tally) add(c labelled, got finding.Verdict) {
	count := func(total *int, holds bool) {
		if holds {
			*total++
		}
	}
	n.cases++
	count(&n.simulated, c.source == "simulated")
	count(&n.toBlock, c.label == finding.DoNotInstall)
	count(&n.blocked, c.label == finding.DoNotInstall && got == finding.DoNotInstall)
	count(&n.falseBlocks, c.label != finding.DoNotInstall && got == finding.DoNotInstall)
	count(&n.asLabelled, got == c.label)
}

func (n *tally) row(name string) string {
	return fmt.Sprintf("| %s | %d | %d | %d of %d | %d of %d | %d |\n", name, n.cases, n.simulated, n.blocked, n.toBlock, n.falseBlocks, n.cases-n.toBlock, n.asLabelled)
}
