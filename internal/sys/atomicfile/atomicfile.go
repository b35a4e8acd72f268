// Package atomicfile replaces files whole. A crash or a full disk leaves the old
// content, and of several edits at once none is lost.
package atomicfile

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace puts content at path, in place of any file or link there. An ordinary
// file keeps its mode and its owner, and a new one gets mode.
func Replace(path string, content io.Reader, mode fs.FileMode) error {
	return replaceIf(func() bool { return true }, path, content, mode)
}

// replaceIf asks isUntouched at the last moment, since it takes a while to get the content on disk.
func replaceIf(isUntouched func() bool, path string, content io.Reader, mode fs.FileMode) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
		keepOwner(temporary, info)
	}
	_, err = io.Copy(temporary, content)
	if err = cmp.Or(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if !isUntouched() {
		return errChanged
	}
	return rename(temporary.Name(), path)
}
