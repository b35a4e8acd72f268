package atomicfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// An Edit reads a file and returns its new content, or nil to leave it alone. It
// may be called more than once, and must be quick, since other writers wait for it.
type Edit func() ([]byte, error)

// ErrRemove is what an [Edit] returns to have the file removed.
var ErrRemove = errors.New("remove the file")

var (
	errBusy    = errors.New("another program keeps its folder locked; try again")
	errChanged = errors.New("another program keeps changing it; close that program, and try again")
)

const (
	longestWait = time.Minute
	mostEdits   = 10
)

// Update edits one of the user's own files, and makes its folder. It follows a link,
// since settings are often kept elsewhere and linked into place. Updates take turns,
// across processes. If a program that knows nothing of that, such as an editor, writes
// the file meanwhile, the edit is made again on what it wrote.
func Update(path string, mode fs.FileMode, edit Edit) error {
	failed := func(err error) error { return fmt.Errorf("writing %q: %w", path, cmp.Or(errors.Unwrap(err), err)) }
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		if content, err := edit(); content == nil || err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return failed(err)
		}
	}
	file, err := behind(path)
	if err != nil {
		return failed(err)
	}
	patience, cancel := context.WithTimeoutCause(context.Background(), longestWait, errBusy)
	defer cancel()
	unlock, err := LockFolder(patience, filepath.Dir(file))
	if err != nil {
		return failed(err)
	}
	defer unlock()
	for range mostEdits {
		isUntouched := watch(file)
		content, err := edit()
		switch {
		case !isUntouched():
			continue
		case errors.Is(err, ErrRemove):
			err = os.Remove(file)
		case err != nil || content == nil:
			return err
		default:
			err = replaceIf(isUntouched, file, bytes.NewReader(content), mode)
		}
		if err == nil {
			return nil
		} else if !errors.Is(err, errChanged) {
			return failed(err)
		}
	}
	return failed(errChanged)
}

// behind returns the file that a link leads to, and any other path as it is.
func behind(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return filepath.EvalSymlinks(path)
	}
	return path, nil
}

// watch returns a test of whether the file is still as it is now, be that absent.
func watch(file string) (isUntouched func() bool) {
	was, _ := os.Stat(file)
	return func() bool {
		is, _ := os.Stat(file)
		if was == nil || is == nil {
			return was == nil && is == nil
		}
		return os.SameFile(was, is) && was.Size() == is.Size() && was.ModTime().Equal(is.ModTime())
	}
}

// LockFolder waits its turn, across processes, or until ctx ends. The system drops
// the lock of a process that dies, and nothing is left on disk.
func LockFolder(ctx context.Context, folder string) (unlock func(), err error) {
	for ; ; pause() {
		if unlock, err = tryLock(folder); !errors.Is(err, errBusy) {
			return unlock, err
		} else if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
}

func pause() { time.Sleep(time.Millisecond + rand.N(20*time.Millisecond)) }
