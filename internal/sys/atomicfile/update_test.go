package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
)

func to(content string) atomicfile.Edit {
	return func() ([]byte, error) { return []byte(content), nil }
}

func appending(path, more string) atomicfile.Edit {
	return func() ([]byte, error) {
		old, _ := os.ReadFile(path)
		return append(old, more...), nil
	}
}

func TestUpdatesTakeTurnsByAnyPath(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	paths := []string{filepath.Join(dir, "file"), filepath.Join(other, "link"), filepath.Join(other, "folder", "file")}
	if err := errors.Join(os.WriteFile(paths[0], nil, 0o600), os.Symlink(paths[0], paths[1]), os.Symlink(dir, filepath.Dir(paths[2]))); err != nil {
		t.Fatal(err)
	}
	const writers = 60
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			if path := paths[i%len(paths)]; atomicfile.Update(path, 0o644, appending(path, "x")) != nil {
				t.Errorf("writer %d failed", i)
			}
		})
	}
	all.Wait()
	entries, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(paths[0]); len(text) != writers || len(entries) != 1 {
		t.Errorf("%d writes stand, among %d files", len(text), len(entries))
	}
}

func TestAnotherProgramsWriteIsKept(t *testing.T) {
	for _, c := range []struct {
		intrusions int
		want       string
	}{{1, "1+"}, {3, "111+"}, {1000, ""}} {
		path, calls := filepath.Join(t.TempDir(), "file"), 0
		err := atomicfile.Update(path, 0o644, func() ([]byte, error) {
			content, _ := appending(path, "+")()
			if calls++; calls <= c.intrusions {
				return content, os.WriteFile(path, []byte(strings.Repeat("1", calls)), 0o600)
			}
			return content, nil
		})
		text, _ := os.ReadFile(path)
		if c.want == "" && (err == nil || strings.Contains(string(text), "+")) || c.want != "" && (err != nil || string(text) != c.want) {
			t.Errorf("after %d intrusions: %q, %v", c.intrusions, text, err)
		}
	}
}

func TestNoChangeMakesNoFolder(t *testing.T) {
	dir := t.TempDir()
	err := atomicfile.Update(filepath.Join(dir, "new", "file"), 0o644, func() ([]byte, error) { return nil, nil })
	if entries, _ := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("got %v, %v", entries, err)
	}
}
