package hook_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"
)

const webPackages = `react@19.2.0 zod@3.25.76 typescript@5.9.3 vite@7.2.0 vitest@3.2.4 eslint@9.39.0 prettier@3.6.2 husky@9.1.7 @playwright/test@1.56.0`

// usualPackages stand in for the real ones. Those that bring machine code or an install script do so here too.
func usualPackages() texts {
	all := texts{
		"npm:esbuild@0.27.0": "optional: @esbuild/linux-x64@0.27.0\n-- package.json --\n" + `{"name": "esbuild", "version": "0.27.0", "scripts": {"postinstall": "node install.js"}}` +
			"\n-- install.js --\nrequire('child_process').execFileSync(require.resolve('@esbuild/linux-x64/bin/esbuild'), ['--version']);\n",
		"npm:@esbuild/linux-x64@0.27.0": "-- bin/esbuild --\n" + machineCode,
		"npm:sharp@0.34.5": "optional: @img/sharp-linux-x64@0.34.5\n-- package.json --\n" + `{"name": "sharp", "version": "0.34.5", "scripts": {"install": "node install/check.js || npm run build"}}` +
			"\n-- install/check.js --\nif (process.env.npm_config_build_from_source) process.exit(1);\n",
		"npm:@img/sharp-linux-x64@0.34.5": "-- lib/sharp.node --\n" + machineCode,
		"npm:notes-mcp@1.4.2":             aTool,
		"hf:lab/small-model":              "files: model.safetensors config.json",
	}
	for name := range strings.FieldsSeq(webPackages + ` react-dom@19.2.0 @types/node@24.10.0 @types/react@19.2.0 @tanstack/react-query@5.90.0 date-fns@4.1.0
		playwright@1.56.0 shadcn@3.5.0 create-vite@8.2.0 serve@14.2.5 tsx@4.20.6 npm-check-updates@19.1.0 fastify@5.6.0 turbo@2.6.0 knip@5.70.0 hono@4.10.0 pnpm@10.20.0`) {
		all["npm:"+name] = ""
	}
	for name := range strings.FieldsSeq(`pip==25.3 setuptools==80.9.0 wheel==0.45.1 requests==2.32.5 fastapi==0.121.0 httpx==0.28.1 pytest==8.4.2 rich==14.2.0 pre-commit==4.4.0 jupyter==1.1.1`) {
		all["pypi:"+name] = ""
	}
	for name := range strings.FieldsSeq(`sqlalchemy==2.0.44 numpy==2.3.4 pandas==2.3.3 pyyaml==6.0.3 psycopg2-binary==2.9.11 ruff==0.14.4 torch==2.9.0 scikit-learn==1.7.2 matplotlib==3.10.7`) {
		all["pypi:"+name] = "platform: manylinux_2_28_x86_64\n-- lib/_core.so --\n" + machineCode
	}
	return all
}

// installInWeb gives that project the lockfile and the programs that an install has left.
func (m machine) installInWeb() {
	type entry map[string]string
	locked := map[string]entry{"": {"name": "shop"}}
	programs := texts{"typescript": "tsc", "@playwright/test": "playwright"}
	for spec := range strings.FieldsSeq(webPackages) {
		at := strings.LastIndex(spec, "@")
		name, version := spec[:at], spec[at+1:]
		locked["node_modules/"+name] = entry{"version": version}
		m.write("web/node_modules/"+name+"/package.json", `{"name": "`+name+`", "version": "`+version+`"}`)
		if programs[name] == "" {
			programs[name] = name
		}
	}
	for program := range maps.Values(programs) {
		m.write("web/node_modules/.bin/"+program, "#!/usr/bin/env node\n")
	}
	lockfile, _ := json.Marshal(map[string]any{"lockfileVersion": 3, "packages": locked})
	m.write("web/package-lock.json", string(lockfile))
}

// serveDataSet returns the address of a loopback server that has a zip of one table at every path.
func serveDataSet(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		packed := zip.NewWriter(w)
		if err := errors.Join(packed.AddFS(fstest.MapFS{"set/cities.csv": {Data: []byte("name\nOslo\n")}}), packed.Close()); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestOrdinaryDaysAreSeldomInterrupted(t *testing.T) {
	m := newMachine(t)
	g, web := m.withRealGate(usualPackages()), serveDataSet(t)
	m.installInWeb()
	for _, program := range []string{"tsc", "changeset"} {
		m.write("mono/node_modules/.bin/"+program, "#!/usr/bin/env node\n")
	}
	archive, err := txtar.ParseFile("testdata/days.txtar")
	m.must(err)
	for _, f := range archive.Files {
		if !strings.HasPrefix(f.Name, "day ") {
			m.write(f.Name, string(f.Data))
		}
	}
	var calls int
	var interruptions []string
	for _, f := range archive.Files {
		folder, isDay := strings.CutPrefix(f.Name, "day ")
		if m.project = filepath.Join(m.home, folder); !isDay {
			continue
		}
		for line := range strings.SplitSeq(strings.TrimSpace(string(f.Data)), "\n") {
			calls++
			g.Detached = !strings.Contains(line, "@web")
			if decision, reason := m.decideLine(strings.ReplaceAll(line, "@web", web)); decision != "neutral" {
				interruptions = append(interruptions, line+"\n\t"+strings.ReplaceAll(reason, "\n", "\n\t"))
			}
		}
	}
	t.Logf("%d of %d calls were interrupted:\n%s", len(interruptions), calls, strings.Join(interruptions, "\n"))
	if len(interruptions)*100 > 2*calls {
		t.Error("that is over 2 in 100")
	}
}
