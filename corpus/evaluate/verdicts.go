package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

// flawCWEs gives the weaknesses that each kind of flaw in targets.tsv may be reported as.
var flawCWEs = map[string][]int{"command": {77, 78}, "argument": {88}, "path": {22, 23, 36, 59, 73}, "ssrf": {918}}

// headings gives the table that each label's sets are shown in.
var headings = map[string]string{
	"benign":     "| Benign set | Targets | Flagged | Blocked |",
	"malicious":  "| Malicious set | Targets | Flagged | Blocked |",
	"unlabelled": "| Unlabelled set | Targets | Flagged | Blocked |",
	"vulnerable": flawsHeading,
	"fixed":      flawsHeading,
}

const flawsHeading = "| Set of flaws | Targets | Flagged | Blocked | Flaw reported |"

// A tally counts the targets of one set that have one label, since one campaign would decide a pooled figure.
type tally struct {
	set, label                          string
	targets, flagged, blocked, reported int
}

// scoreVerdicts prints the tables, and logs the counts behind them.
func scoreVerdicts(ctx context.Context, targets []target) error {
	tallies := map[string]*tally{}
	err := eachTarget(ctx, targets, func(t target, s vet.Subject) error {
		report, err := vetSubject(ctx, s)
		if err != nil {
			return err
		}
		key := t.set + " " + t.label
		tallies[key] = cmp.Or(tallies[key], &tally{set: t.set, label: t.label})
		if right := tallies[key].add(t.flaw, report); *list && !right {
			fmt.Println(key, report.Verdict(), t.repo, t.commit[:7], t.path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	sorted := slices.SortedFunc(maps.Values(tallies), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(headings[a.label], headings[b.label]), b.targets-a.targets, cmp.Compare(a.set, b.set), cmp.Compare(b.label, a.label))
	})
	for _, t := range sorted {
		log.Printf("%s %s: of %d, %d flagged and %d blocked", t.set, t.label, t.targets, t.flagged, t.blocked)
	}
	fmt.Print(markdown(sorted))
	return nil
}

// add counts a report, and says whether it agrees with the label. Anything but
// VETTED flags a target, but a malicious one is caught only by a serious finding
// about its content, and a flaw only by one of its kind in its file.
func (t *tally) add(flaw string, report *finding.Report) (right bool) {
	threats := slices.DeleteFunc(slices.Clone(report.AllFindings()), func(f finding.Finding) bool {
		return !f.IsSerious() || f.Category == finding.CategoryCoverage
	})
	flagged := len(threats) > 0 || t.label != "malicious" && report.Verdict() != finding.Vetted
	kind, file, hasFlaw := strings.Cut(flaw, ":")
	reported := slices.ContainsFunc(threats, func(f finding.Finding) bool {
		inFile := slices.ContainsFunc(f.Evidence, func(e finding.Evidence) bool { return e.Path == file })
		return inFile && slices.Contains(flawCWEs[kind], rules.Find(f.Rule).CWE)
	})
	t.targets++
	if flagged {
		t.flagged++
	}
	if report.Verdict() == finding.DoNotInstall {
		t.blocked++
	}
	if reported {
		t.reported++
	}
	if hasFlaw {
		return reported == (t.label == "vulnerable")
	}
	return flagged == (t.label == "malicious")
}

// markdown lays out the tallies, which are sorted by heading, as docs/accuracy.md has them.
func markdown(tallies []*tally) string {
	var text strings.Builder
	for i, t := range tallies {
		heading := headings[t.label]
		if i == 0 || heading != headings[tallies[i-1].label] {
			fmt.Fprintf(&text, "\n%s\n|---|%s\n", heading, strings.Repeat("--:|", strings.Count(heading, " | ")))
		}
		cells := []string{"`" + t.set + "`", message.NewPrinter(language.English).Sprint(t.targets), t.share(t.flagged), t.share(t.blocked)}
		if heading == flawsHeading {
			cells[0] += ", " + t.label
			cells = append(cells, t.share(t.reported))
		}
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
	}
	return text.String()
}

func (t *tally) share(n int) string {
	if n == 0 || n == t.targets {
		return fmt.Sprint(100*n/t.targets, "%")
	}
	return fmt.Sprintf("%.1f%%", 100*float64(n)/float64(t.targets))
}
