package scan

import (
	"archive/tar"
	"bytes"
	"slices"
	"testing"
	"testing/fstest"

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
		var packed bytes.Buffer
		w := tar.NewWriter(&packed)
		if err := w.AddFS(fstest.MapFS{c.folder + "/package.json": {Data: []byte(manifest), Mode: 0o644}}); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		target, err := Collect(t.Context(), fstest.MapFS{"a.tar": {Data: packed.Bytes()}}, Options{Limits: walk.DefaultLimits, Packaging: Packaging{Archive: "a.tar"}})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, hook := range target.Hooks {
			got = append(got, hook.Event)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
