package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// tryLock holds open a file that nobody may share, and that Windows deletes when it is closed.
func tryLock(folder string) (unlock func(), err error) {
	name, err := windows.UTF16PtrFromString(filepath.Join(folder, ".vetgate-writing"))
	if err != nil {
		return nil, err
	}
	var handle windows.Handle
	err = whileInUse(func() (err error) {
		const flags = windows.FILE_ATTRIBUTE_TEMPORARY | windows.FILE_FLAG_DELETE_ON_CLOSE
		handle, err = windows.CreateFile(name, windows.GENERIC_WRITE|windows.DELETE, 0, nil, windows.OPEN_ALWAYS, flags, 0)
		return err
	})
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		err = errBusy
	}
	return func() { _ = windows.CloseHandle(handle) }, err
}

func rename(from, to string) error { return whileInUse(func() error { return os.Rename(from, to) }) }

// whileInUse tries again for about a second. Windows denies access to a file that
// is being deleted, and the replacing of one that anybody is reading.
func whileInUse(try func() error) (err error) {
	for range 100 {
		if err = try(); !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			break
		}
		pause()
	}
	return err
}

func keepOwner(*os.File, fs.FileInfo) {}
