package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
)

func TestAFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "new", "settings.json")
	if err := atomicfile.Update(path, 0o600, to("old")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	if err := atomicfile.Replace(path, iotest.ErrReader(full), 0o644); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if text, _ := os.ReadFile(path); string(text) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, among %d", text, len(entries))
	}
}

func TestUpdateKeepsALinkAndAMode(t *testing.T) {
	dir := t.TempDir()
	kept, link := filepath.Join(dir, "kept"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(kept, nil, 0o600), os.Symlink(kept, link), atomicfile.Update(link, 0o644, to("new"))); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(kept)
	if text, _ := os.ReadFile(kept); string(text) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the file holds %q, with mode %v", text, info.Mode())
	}
}
