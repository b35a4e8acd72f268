// Package cachefile keeps what can be fetched or worked out again, in files that only the user can read.
package cachefile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Write renames a finished file into place, so another process sees all of it or none. It does not
// wait for the disk, so after a crash the file may be damaged, and its reader must check a digest.
func Write(path string, parts ...[]byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".partial-") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = (*net.Buffers)(&parts).WriteTo(partial)
	if err := cmp.Or(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// WriteSealed is [Write] with a first line that has the digest of the rest, so that damage cannot turn a block into a pass.
func WriteSealed(path string, parts ...[]byte) error {
	return Write(path, append([][]byte{seal(parts...)}, parts...)...)
}

// Unseal returns the content of a file that [WriteSealed] wrote, or nil if it is damaged.
func Unseal(file []byte) []byte {
	if _, content, _ := bytes.Cut(file, []byte("\n")); bytes.HasPrefix(file, seal(content)) {
		return content
	}
	return nil
}

func seal(parts ...[]byte) []byte {
	h := sha256.New()
	for _, part := range parts {
		h.Write(part)
	}
	return fmt.Appendf(nil, "sha256:%x\n", h.Sum(nil))
}

// Touch reports whether a file or a folder is there, and keeps it from the next [Prune].
func Touch(path string) bool { return os.Chtimes(path, time.Time{}, time.Now()) == nil }

// Prune removes from each folder what has not been written or touched for a month.
func Prune(dirs ...string) {
	const unused = 30 * 24 * time.Hour
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unused {
				_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
