package cachefile

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestDamageBreaksTheSeal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "entry")
	if err := WriteSealed(path, []byte("a"), []byte("bc")); err != nil {
		t.Fatal(err)
	}
	const sealed = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\nabc"
	if file, _ := os.ReadFile(path); string(file) != sealed || string(Unseal(file)) != "abc" {
		t.Errorf("the file is %q, and holds %q", file, Unseal(file))
	}
	for _, damaged := range []string{"", "abc", sealed[1:], sealed[:len(sealed)-1], sealed + "\n"} {
		if got := Unseal([]byte(damaged)); got != nil {
			t.Errorf("%q holds %q", damaged, got)
		}
	}
}

func TestWhatIsTouchedIsNotPruned(t *testing.T) {
	dir, longAgo := t.TempDir(), time.Now().AddDate(0, -2, 0)
	used, unused := filepath.Join(dir, "used"), filepath.Join(dir, "unused")
	for _, path := range []string{used, unused} {
		if Write(path) != nil || os.Chtimes(path, longAgo, longAgo) != nil {
			t.Fatal("cannot write", path)
		}
	}
	Touch(used)
	Prune(dir)
	if !Touch(used) || Touch(unused) {
		t.Errorf("used is there: %v; unused is there: %v", Touch(used), Touch(unused))
	}
}
