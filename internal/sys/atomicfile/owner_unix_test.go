//go:build unix

package atomicfile_test

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
)

func TestAFileKeepsItsOwner(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can write for another user")
	}
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := cmp.Or(os.WriteFile(path, nil, 0o600), os.Chown(path, 1234, 5678), atomicfile.Update(path, 0o644, to("{}"))); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil || stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("it belongs to %d:%d, %v", stat.Uid, stat.Gid, err)
	}
}
