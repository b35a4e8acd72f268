package planner_test

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
)

// FuzzFile reads one file of a project: by itself, and as the installers there would.
func FuzzFile(f *testing.F) {
	var names []string
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if !slices.Contains(names, path.Base(file.Name)) {
				names = append(names, path.Base(file.Name))
			}
			f.Add(uint(slices.Index(names, path.Base(file.Name))), file.Data)
		}
	}
	r := planner.Reader{Dir: f.TempDir(), Now: noFiles.Now}
	f.Fuzz(func(t *testing.T, choice uint, data []byte) {
		name := names[choice%uint(len(names))]
		if err := os.WriteFile(filepath.Join(r.Dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
		defer os.Remove(filepath.Join(r.Dir, name))
		if plan, err := r.File(name); err == nil {
			checkPlaces(t, plan)
		}
		checkPlaces(t, r.Command("npm i a; yarn add a; bun add a; uv add a; pip install .", fact.Shell))
	})
}
