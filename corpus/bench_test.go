package corpus

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/sys/memory"
)

var targetList = flag.String("targets", "", "a `file` that lists the folders to benchmark, one a line; the default is the samples")

// BenchmarkProfile scans in this process, for -cpuprofile and -memprofile.
func BenchmarkProfile(b *testing.B) {
	targets := benchmarkTargets(b)
	memory.Pace()
	b.ReportAllocs()
	for b.Loop() {
		for _, dir := range targets {
			vetFolder(b, dir)
		}
	}
}

func benchmarkTargets(b *testing.B) []string {
	b.Helper()
	if *targetList == "" {
		return unpackSamples(b)
	}
	list, err := os.ReadFile(*targetList)
	if err != nil {
		b.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(list)), "\n")
}
