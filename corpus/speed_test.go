//go:build linux

package corpus

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These benchmarks run whole processes, in pairs, and report the median of each
// figure. A pair runs under the same load, so its ratio is steadier than its times.

// BenchmarkFloor reports the CPU time of a scan beside that of the floor program.
func BenchmarkFloor(b *testing.B) {
	againstFloor(b, build(b, "../cmd/vetgate"), build(b, "./floor"), benchmarkTargets(b)...)
}

func againstFloor(b *testing.B, vetgate, floor string, targets ...string) {
	b.Helper()
	all := figures{}
	for b.Loop() {
		least, scanning := measure(b, exec.Command(floor, targets...)), measure(b, scanOf(vetgate, targets...))
		all.add("floor-cpu-ms", least.cpu)
		all.add("scan-cpu-ms", scanning.cpu)
		all.add("x-floor", scanning.cpu/least.cpu)
		all.add("peak-MB", scanning.peak)
	}
	all.report(b)
}

// BenchmarkCores reports how much sooner a scan ends on two cores than on one.
func BenchmarkCores(b *testing.B) { onCores(b, build(b, "../cmd/vetgate"), benchmarkTargets(b)...) }

func onCores(b *testing.B, vetgate string, targets ...string) {
	b.Helper()
	on := func(cores int) float64 {
		cmd := scanOf(vetgate, targets...)
		cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", cores))
		return measure(b, cmd).elapsed
	}
	all := figures{}
	for b.Loop() {
		one, two := on(1), on(2)
		all.add("one-core-ms", one)
		all.add("two-cores-ms", two)
		all.add("x-faster", one/two)
	}
	all.report(b)
}

// BenchmarkGrowth reports how much more CPU time ten times the input takes.
func BenchmarkGrowth(b *testing.B) {
	vetgate := build(b, "../cmd/vetgate")
	for _, kind := range []struct{ name, unit string }{
		{"notes.md", "## Step {n}\n\nRead the forecast for region {n}, then send it to the user.\n\n```sh\ncurl -s https://api.example.com/regions/{n} | jq .name\n```\n\n"},
		{"sync.sh", "sync_{n}() {\n  curl -fsS \"https://api.example.com/regions/{n}\" -o \"$OUT/{n}.json\"\n  rm -f \"$OUT/{n}.tmp\"\n}\nsync_{n}\n"},
		{"sync.py", "import requests\ndef sync_{n}(path):\n    with open(path) as f:\n        return requests.post('https://api.example.com/{n}', data=f.read())\n"},
		{"sync.js", "export async function sync{n}(path) {\n  return fetch('https://api.example.com/{n}', {body: process.env.REGION_{n} + path});\n}\n"},
	} {
		for _, shape := range []struct {
			name       string
			small, big bulk
		}{
			{"files", bulk{files: 50, units: 20}, bulk{files: 500, units: 20}},
			{"size", bulk{files: 1, units: 1000}, bulk{files: 1, units: 10_000}},
		} {
			b.Run(kind.name+"/"+shape.name, func(b *testing.B) {
				small, big := skillOf(b, kind.name, kind.unit, shape.small), skillOf(b, kind.name, kind.unit, shape.big)
				compare(b, "x-time", func() *exec.Cmd { return scanOf(vetgate, small) }, func() *exec.Cmd { return scanOf(vetgate, big) })
			})
		}
	}
}

// compare reports the CPU time of the second command, and its ratio to that of the first.
func compare(b *testing.B, ratio string, first, second func() *exec.Cmd) {
	b.Helper()
	all := figures{}
	for b.Loop() {
		base, spent := measure(b, first()), measure(b, second())
		all.add("cpu-ms", spent.cpu)
		all.add(ratio, spent.cpu/base.cpu)
	}
	all.report(b)
}

// A bulk is so many files of so many units.
type bulk struct{ files, units int }

// skillOf writes a skill whose files repeat a unit. Each copy has its own number in place of "{n}".
func skillOf(b *testing.B, name, unit string, size bulk) string {
	b.Helper()
	dir := b.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	write("SKILL.md", "---\nname: regions\ndescription: Keeps forecasts in step.\n---\n")
	for file := range size.files {
		var text strings.Builder
		for i := range size.units {
			text.WriteString(strings.ReplaceAll(unit, "{n}", fmt.Sprint(file*size.units+i)))
		}
		write(fmt.Sprint(file, name), text.String())
	}
	return dir
}

func build(b *testing.B, source string) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "program")
	if out, err := exec.Command("go", "build", "-o", program, source).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return program
}

func scanOf(vetgate string, targets ...string) *exec.Cmd {
	return commandOf(vetgate, append([]string{"scan", "--format", "json"}, targets...)...)
}

// commandOf has no environment, so the user's policy and settings play no part.
func commandOf(vetgate string, args ...string) *exec.Cmd {
	cmd := exec.Command(vetgate, args...)
	cmd.Env = []string{"HOME=" + filepath.Dir(vetgate)}
	return cmd
}

// A cost is in milliseconds and megabytes. CPU time is that of all cores, the kernel's part included.
type cost struct{ cpu, elapsed, peak float64 }

func measure(b *testing.B, cmd *exec.Cmd) cost {
	b.Helper()
	var complaint strings.Builder
	cmd.Stderr = &complaint
	start := time.Now()
	if err := cmd.Run(); err != nil && (cmd.ProcessState.ExitCode() != 1 || complaint.Len() > 0) {
		b.Fatalf("%v: %s", err, &complaint)
	}
	elapsed, state := time.Since(start), cmd.ProcessState
	usage, _ := state.SysUsage().(*syscall.Rusage)
	return cost{(state.UserTime() + state.SystemTime()).Seconds() * 1e3, elapsed.Seconds() * 1e3, float64(usage.Maxrss) * 1024 / 1e6}
}

// figures holds each run's value, by unit.
type figures map[string][]float64

func (f figures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

func (f figures) report(b *testing.B) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	for unit, values := range f {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}
