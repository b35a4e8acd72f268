package main

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/vetgate/vetgate/"

// layers lists the packages from the lowest up, as docs/architecture.md does.
var layers = [][]string{
	{"scan/fact", "scan/table", "scan/parallel", "internal/sys"},
	{"scan/finding", "scan/walk", "scan/archive", "scan/text", "scan/secret", "scan/format", "fingerprints"},
	{"scan/source", "scan/shell", "scan/manifest", "scan/prose"},
	{"scan", "scan/behaviour", "reporters"},
	{"rules"},
	{"internal/policy", "internal/supply", "internal/client", "internal/worker", "internal/gate/planner", "internal/live", "internal/live/pin/lockfile", "internal/vet/modelview", "internal/target/gitrepo", "internal/target/installed"},
	{"internal/vet"},
	{"internal/target", "internal/gate", "internal/live/probe", "internal/live/pin", "internal/live/guard", "internal/advisor", "internal/serve"},
	{"internal/cli", "cmd/vetgate", "corpus"},
}

// layerOf gives a package that is not listed the layer of the folder that holds it.
func layerOf(pkg string) int {
	i := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
	if parent := path.Dir(pkg); i < 0 && parent != "." && parent != "scan" {
		return layerOf(parent)
	}
	return i
}

func TestImportsKeepToTheLayers(t *testing.T) {
	const root = "../.."
	err := fs.WalkDir(os.DirFS(root), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" {
			return fs.SkipDir
		}
		if pkg, _ := build.ImportDir(filepath.Join(root, dir), 0); len(pkg.GoFiles) > 0 {
			checkImports(t, dir, pkg.Imports)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImports(t *testing.T, pkg string, imports []string) {
	t.Helper()
	if layerOf(pkg) < 0 {
		t.Errorf("%s has no layer", pkg)
	}
	for _, imported := range imports {
		own, isOwn := strings.CutPrefix(imported, module)
		switch {
		case isOwn && layerOf(own) > layerOf(pkg):
			t.Errorf("%s imports %s, which lies above it", pkg, own)
		case own == "scan/finding" && strings.HasPrefix(pkg, "scan") && pkg != "scan/secret": // which masks reports
			t.Errorf("%s collects facts, and must not know of grades", pkg)
		case strings.Contains(imported, "tree-sitter") && pkg != "scan/source/syntax":
			t.Errorf("%s imports tree-sitter, which only scan/source/syntax may", pkg)
		}
	}
}
