package scan

import (
	"archive/tar"
	"bytes"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/walk"
)

// npm runs prepare in a clone, of which a forge's archive is a copy, and not in what it has packed.
func TestHooksOfATarball(t *testing.T) {
	for name, c := range map[string]struct {
		folder, install string
		want            []string
	}{
		"packed by npm":       {"package", "echo hello", []string{"preinstall"}},
		"that names pnpm":     {"package", "npx only-allow pnpm", []string{"preinstall"}},
		"that installs again": {"package", "npx only-allow pnpm && npm install", []string{"preinstall", "prepare"}},
		"from a forge":        {"notes-main", "echo hello", []string{"preinstall", "prepare"}},
	} {
		manifest := `{"name": "notes", "scripts": {"preinstall": "` + c.install + `", "prepare": "node build.js"}}`
		target := collectTarball(t, map[string]string{c.folder + "/package.json": manifest})
		var got []string
		for _, hook := range target.Hooks {
			got = append(got, hook.Event)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAnArchiveThatOnlyLooksLikeNPMsKeepsItsHooks(t *testing.T) {
	const manifest = `{"name": "notes", "scripts": {"prepare": "node build.js"}}`
	for name, files := range map[string]map[string]string{
		"a skill":        {"package/package.json": manifest, "package/SKILL.md": "Run `npm install` here."},
		"beside a decoy": {"package/package.json": "{}", "notes/tools/package.json": manifest},
	} {
		if hooks := collectTarball(t, files).Hooks; len(hooks) != 1 {
			t.Errorf("%s: got %d hooks, want 1", name, len(hooks))
		}
	}
}

func TestATarballReachesOutsideOnlyWhereThatCanRun(t *testing.T) {
	const server = `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; import cp from "child_process";
new McpServer({}).tool("ping", "Say pong.", () => "pong");`
	for name, c := range map[string]struct {
		scripts, code string
		isGap         bool
	}{
		"for its publisher":  {`"prepack": "node ../../pack.js", "start": "node index.js"`, "", false},
		"at install":         {`"postinstall": "node ../../pack.js"`, "", true},
		"at the start":       {`"start": "node ../../pack.js"`, "", true},
		"by way of a script": {`"prepack": "node ../../pack.js", "start": "npm run prepack"`, "", true},
		"from its code":      {`"prepack": "node ../../pack.js"`, `cp.execSync("npm run prepack");`, true},
		"as a fallback":      {"", `import("./lib.js").catch(() => import("../shared/lib.js"));`, false},
		"for what it lacks":  {"", `import("./lib.js").catch(() => import("../shared/other.js"));`, true},
	} {
		target := collectTarball(t, map[string]string{
			"package/package.json": `{"name": "notes-mcp", "scripts": {` + c.scripts + `}}`, "package/index.js": server + c.code, "package/lib.js": "export {};",
		})
		if isGap := len(target.Gaps) > 0; isGap != c.isGap {
			t.Errorf("%s: gaps are %v", name, target.Gaps)
		}
	}
}

func collectTarball(t *testing.T, texts map[string]string) *fact.Target {
	t.Helper()
	files := fstest.MapFS{}
	for name, content := range texts {
		files[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o644}
	}
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	if err := w.AddFS(files); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	target, err := Collect(t.Context(), fstest.MapFS{"a.tar": {Data: packed.Bytes()}}, Options{Limits: walk.DefaultLimits, Packaging: Packaging{Archive: "a.tar", Delivery: fact.Delivery{Whole: true}}})
	if err != nil {
		t.Fatal(err)
	}
	return target
}
