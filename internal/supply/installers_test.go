//go:build integration

package supply_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/supplytest"
	"github.com/vetgate/vetgate/scan/fact"
)

// These tests hold the choice of release to the real installers, over generated packages that hold no code.
// Each of the packages that are asked for has one dependency of its own.

const packagesEach = 10

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func ago(days int) time.Time { return time.Now().UTC().AddDate(0, 0, -days).Truncate(time.Second) }

// A way is a command, and the files and variables that it goes by.
type way struct {
	command    string
	files, env map[string]string
}

// look returns the folder of a project after a real install, and what the gate looked at for it beforehand:
// NAME@VERSION of each package and dependency, and the name of each file.
func (w way) look(t *testing.T, env map[string]string, specs []string) (dir string, seen map[string]bool) {
	t.Helper()
	dir, home := t.TempDir(), t.TempDir()
	// With every dependency reported as malware, the advisories say which versions were checked.
	var reports []string
	for i := range packagesEach {
		reports = append(reports, fmt.Sprintf("affects: npm:below%d 0..\naffects: pypi:below%[1]d 0..", i))
	}
	env["VETGATE_OSV_URL"] = supplytest.Start(t, map[string]string{"osv:MAL-0001-1": strings.Join(reports, "\n")}).Env()["VETGATE_OSV_URL"]
	env["HOME"], env["PATH"], env["PYENV_ROOT"] = home, os.Getenv("PATH"), os.Getenv("PYENV_ROOT")
	maps.Copy(env, w.env)
	for name, content := range w.files {
		file := filepath.Join(dir, name)
		if inHome, ok := strings.CutPrefix(name, "~/"); ok {
			file = filepath.Join(home, inHome)
		}
		if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, []byte(content), 0o600) != nil {
			t.Fatal("writing", name)
		}
	}
	getenv, line := func(name string) string { return env[name] }, w.command+" '"+strings.Join(specs, "' '")+"'"
	plan := planner.Reader{Dir: dir, Getenv: getenv, Now: time.Now()}.Command(line, fact.Shell)
	if len(plan.Unresolved) > 0 {
		t.Fatalf("%s: %s", line, plan.Unresolved[0].Text)
	}
	looker, seen := supply.New(supply.Config{Getenv: getenv, MaxBytes: 1 << 20}), map[string]bool{}
	for _, in := range plan.Installs {
		first := looker.Lookup(t.Context(), supply.Query{Requirement: in.Requirement, Choice: in.Choice, AtGate: true})
		for _, r := range append(first.Alternatives, first) {
			if r.Release == nil || len(r.Reputation.Unchecked) > 0 {
				t.Fatalf("%s %s went unchecked: %+v", in.Name, in.Version, r.Reputation.Unchecked)
			}
			seen[r.Release.Filename] = true
			for _, a := range r.Reputation.Advisories {
				seen[a.Package.Name+"@"+a.Package.Version] = true
			}
		}
	}
	installer := exec.CommandContext(t.Context(), "sh", "-c", line)
	installer.Dir = dir
	for name, value := range env {
		installer.Env = append(installer.Env, name+"="+value)
	}
	if out, err := installer.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return dir, seen
}

// compare wants all that was installed to have been seen, and little else.
func compare(t *testing.T, installed []string, seen map[string]bool, mostEach int) {
	t.Helper()
	if len(installed) != 2*packagesEach || len(seen) > mostEach*len(installed) {
		t.Errorf("%d were installed, and %d were looked at", len(installed), len(seen))
	}
	if missed := slices.DeleteFunc(installed, func(release string) bool { return seen[release] }); len(missed) > 0 {
		t.Errorf("%v were installed, and only these were looked at: %v", missed, slices.Sorted(maps.Keys(seen)))
	}
}

func eachWay(t *testing.T, ways []way, test func(*testing.T, way, *rand.Rand)) {
	t.Helper()
	for seed, w := range ways {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			test(t, w, rand.New(rand.NewPCG(uint64(seed), 1)))
		})
	}
}

func TestReleasesAreThoseThatNpmTakes(t *testing.T) {
	const npm = "npm install --package-lock-only --ignore-scripts --no-audit --no-fund --no-update-notifier"
	type files = map[string]string
	date := ago(250).Format(time.DateOnly)
	eachWay(t, []way{
		{command: npm}, {command: npm + " --force"}, {command: npm + " --tag next"}, {command: npm + " --before " + date}, {command: npm + " --min-release-age=250"},
		{command: npm, files: files{".npmrc": "tag = next\nbefore=" + date}},
		{command: npm, files: files{".npmrc": "min-release-age=150", "~/.npmrc": "before=" + date + "\n'tag'=\"next\""}},
		{command: npm, files: files{".npmrc": "tag=latest\n[section]\nbefore=" + date}, env: files{"npm_config_tag": "next"}},
	}, func(t *testing.T, w way, random *rand.Rand) {
		t.Helper()
		registry, ranges := registrytest.StartNPM(t), []string{"*", "", "^1", ">=1.0.0", "<2.1", "1.x || 3", "latest", "next"}
		var specs []string
		for i := range 2 * packagesEach {
			name := fmt.Sprint([]string{"above", "below"}[i%2], i/2)
			for n, version := range []string{"1.0.0", "1.1.0", "1.2.0-rc.1", "1.10.0", "2.0.0", "2.1.0", "3.0.0"} {
				manifest := map[string]any{"name": name, "version": version, "deprecated": oneOf(random, "", "", "", "old"), "engines": map[string]string{
					"node": oneOf(random, "", "", ">=999", ">= 14", "<12", "^20.19 || >=22.12.0", "18 - 21", "~24.x", "next"), "npm": oneOf(random, "", "", "", ">=6", "<5"),
				}}
				if i%2 == 0 {
					manifest["dependencies"] = map[string]string{fmt.Sprint("below", i/2): oneOf(random, ranges...)}
				}
				encoded, _ := json.Marshal(manifest)
				tags, age := []string{"latest", "next"}, 900
				if n > 0 {
					tags, age = []string{oneOf(random, "latest", "next", "other")}, oneOf(random, 100, 200, 300)
				}
				registry.PublishAt(t, registrytest.Tarball(t, files{"package.json": string(encoded)}), ago(age), tags...)
			}
			if i%2 == 0 {
				specs = append(specs, strings.TrimSuffix(name+"@"+oneOf(random, ranges...), "@"))
			}
		}
		dir, seen := w.look(t, files{"NPM_CONFIG_REGISTRY": registry.URL}, specs)
		var lock struct {
			Packages map[string]struct{ Version string }
		}
		if data, _ := os.ReadFile(filepath.Join(dir, "package-lock.json")); json.Unmarshal(data, &lock) != nil {
			t.Fatal("npm wrote no lockfile")
		}
		var installed []string
		for folder, p := range lock.Packages {
			if name := filepath.Base(folder); strings.HasPrefix(name, "above") {
				installed = append(installed, name+"-"+p.Version+".tgz")
			} else if folder != "" {
				installed = append(installed, name+"@"+p.Version)
			}
		}
		compare(t, installed, seen, 3)
	})
}

func TestReleasesAreThoseThatPipAndUvTake(t *testing.T) {
	const pip, uv = "python3 -m pip install -q --target site --no-compile --no-build-isolation --disable-pip-version-check", "uv pip install -q --target site --no-build-isolation --no-python-downloads"
	type files = map[string]string
	limits := files{"limits.txt": "below0<2\nbelow1!=3.0\nabove2<2"}
	eachWay(t, []way{
		{command: pip}, {command: pip + " --pre"}, {command: pip + " --prefer-binary -c limits.txt", files: limits}, {command: pip + " --ignore-requires-python --no-binary above0,below1"},
		{command: pip, files: files{"~/.config/pip/pip.conf": "[global]\npre = no\n[install]\nPre: yes\nonly_binary =\n  :all:"}},
		{command: pip + " --python-version 3.13 --only-binary :all:"},
		{command: uv}, {command: uv + " --prerelease allow"}, {command: uv + " --resolution lowest"}, {command: uv + " --resolution lowest-direct -c limits.txt", files: limits},
		{command: uv + " --exclude-newer " + ago(250).Format(time.DateOnly)}, {command: uv + " --no-binary above0 --only-binary above1"},
		{command: uv, files: files{"uv.toml": "exclude-newer = '150 days'\n[pip]\nprerelease = 'allow'"}}, {command: uv, env: files{"UV_EXCLUDE_NEWER": ago(150).Format(time.RFC3339)}},
	}, func(t *testing.T, w way, random *rand.Rand) {
		t.Helper()
		index, ranges := registrytest.StartPyPI(t), []string{"", "", ">=1", "<3", "!=2.0", "~=1.0", ">=1.0a1", "<3.0rc2"}
		machine := strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH)
		tags := strings.Fields(strings.ReplaceAll(`py3-none-any py2.py3-none-any 1-py3-none-any 2-py3-none-any py399-none-any py38-none-any py311-none-any cp312-none-any py2-none-any
			cp39-abi3-manylinux2014_M cp311-cp311-manylinux_2_17_M cp312-cp312-manylinux_2_28_M cp313-cp313-manylinux_2_17_M cp311-cp311-manylinux_2_99_M py3-none-manylinux_2_34_M
			py3-none-musllinux_1_2_M py3-none-linux_M cp313-cp313t-manylinux_2_17_M pp310-pypy310_pp73-manylinux_2_17_M py3-none-win_amd64`, "M", machine))
		var specs []string
		for i := range 2 * packagesEach {
			name := fmt.Sprint([]string{"above", "below"}[i%2], i/2)
			for n, version := range []string{"1.0", "1.1", "1.10", "2.0", "3.0rc1", "3.0", "4.0.dev1"} {
				f := registrytest.File{Project: name, Version: version, Uploaded: ago(900)}
				endings := []string{"-py3-none-any.whl", ".tar.gz"}
				if n > 0 {
					f.Python, f.Yanked = oneOf(random, "", ">=3.8", ">=3.8", ">=3.99", ">=3.12", "<3.11", ">=3.7,!=3.11.*"), oneOf(random, "", "", "", "", "broken")
					endings = []string{"-" + oneOf(random, tags...) + ".whl", "-" + oneOf(random, tags...) + ".whl", oneOf(random, "-"+oneOf(random, tags...)+".whl", "-py3-none-any.whl", "-py3-none-any.whl", ".tar.gz")}
				}
				if i%2 == 0 {
					f.Requires = []string{fmt.Sprint("below", i/2, oneOf(random, ranges...))}
				}
				for _, ending := range slices.Compact(slices.Sorted(slices.Values(endings))) {
					if f.Name = name + "-" + version + ending; n > 0 {
						f.Uploaded = ago(oneOf(random, 100, 200, 300))
					}
					index.Publish(f.Packed(t, files{name + ".txt": []string{f.Name, name + "@" + version}[i%2]}))
				}
			}
			if i%2 == 0 {
				specs = append(specs, name+oneOf(random, ranges...))
			}
		}
		dir, seen := w.look(t, files{"PIP_INDEX_URL": index.URL, "UV_DEFAULT_INDEX": index.URL}, specs)
		notes, _ := filepath.Glob(filepath.Join(dir, "site", "*.txt"))
		var installed []string
		for _, note := range notes {
			content, _ := os.ReadFile(note)
			installed = append(installed, string(content))
		}
		compare(t, installed, seen, 5)
	})
}
