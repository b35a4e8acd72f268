// Command evaluate measures vetgate on public material: verdicts on labelled
// skills and servers, the tool inventory of real npm packages, and how often
// the gate stops a popular library.
//
//	evaluate [flags] [SET...]
//
// A SET is one of targets.tsv or libraries.tsv, or "inventory". With none, all
// but the libraries are measured.
//
// It needs git and npm. Some of the targets are real malware, so they are read
// from git's object store into memory, and nothing of them is run.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/memory"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

var (
	//go:embed targets.tsv
	targetsTable string
	//go:embed inventory.tsv
	inventoryTable string
	//go:embed libraries.tsv
	librariesTable string
)

var (
	cache   = flag.String("cache", defaultCache(), "the `folder` for npm tarballs and, by default, clones")
	clones  = flag.String("clones", "", "the `folder` that holds OWNER+NAME/repo for each repository; what is missing is fetched")
	list    = flag.Bool("list", false, "list the false alarms and misses")
	compare = flag.Bool("deep", false, "scan each target with --deep too, and fail if the findings differ")
	export  = flag.String("export", "", "write the benign skills and the npm packages to this `folder`, for the benchmark, and stop")
)

func defaultCache() string {
	dir, _ := os.UserCacheDir()
	return filepath.Join(dir, "vetgate-evaluate")
}

func main() {
	log.SetFlags(0)
	memory.Pace()
	if flag.Parse(); *clones == "" {
		*clones = *cache
	}
	if err := run(context.Background(), flag.Args()); err != nil {
		log.Fatal("evaluate: ", err)
	}
}

func run(ctx context.Context, sets []string) error {
	for _, set := range sets {
		if set != "inventory" && targetsIn(set) == nil && librariesIn(set) == nil {
			return fmt.Errorf("neither targets.tsv nor libraries.tsv has a set %q", set)
		}
	}
	if err := os.MkdirAll(*cache, 0o755); err != nil {
		return err
	}
	if *export != "" {
		return exportForBenchmark(ctx, *export)
	}
	for _, set := range sets {
		if librariesIn(set) != nil {
			if err := scoreLibraries(ctx, set); err != nil {
				return err
			}
		}
	}
	if err := scoreVerdicts(ctx, targetsIn(sets...)); err != nil || len(sets) > 0 && !slices.Contains(sets, "inventory") {
		return err
	}
	return scoreInventory(ctx)
}

// rows returns the lines of a table after its heading, split at tabs.
func rows(table string) [][]string {
	var all [][]string
	for line := range strings.Lines(table) {
		all = append(all, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	return all[1:]
}

func vetSubject(ctx context.Context, s vet.Subject) (*finding.Report, error) {
	vetter := vet.Vetter{Options: scan.Options{Limits: walk.DefaultLimits}}
	report, err := vetter.Vet(ctx, s)
	if err != nil || !*compare {
		return report, err
	}
	vetter.Options.Deep = true
	deep, err := vetter.Vet(ctx, s)
	// A seal also covers a finding's repeats, of which a deep scan may reach more.
	same := func(a, b finding.Finding) bool {
		a.Seal = b.Seal
		return reflect.DeepEqual(a, b)
	}
	if err == nil && !slices.EqualFunc(report.Findings, deep.Findings, same) {
		err = errors.New("it has other findings with --deep")
	}
	return report, err
}

// exportForBenchmark also writes the lists of folders that the benchmark takes.
func exportForBenchmark(ctx context.Context, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	lists := map[string]string{}
	write := func(list, name string, files fs.FS) error {
		lists[list] += filepath.Join(dir, name) + "\n"
		return os.CopyFS(filepath.Join(dir, name), files)
	}
	count := 0
	err = eachTarget(ctx, targetsIn("skills"), func(_ target, s vet.Subject) error {
		count++
		return write("skills", fmt.Sprint("skills/", count), s.Files)
	})
	if err != nil {
		return err
	}
	err = eachPackage(ctx, func(p npmPackage, files fs.FS) error { return write(p.stem(), p.stem(), files) })
	for name, list := range lists {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name+".txt"), []byte(list), 0o644)
		}
	}
	return err
}
