package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
)

// writeTo has write produce a file, or write to fallback where none is named.
// An ordinary file is replaced only once the whole report is on disk.
func writeTo(file string, fallback io.Writer, write func(io.Writer) error) error {
	if file == "" || file == "-" {
		return write(fallback)
	}
	failed := func(err error) error {
		return fmt.Errorf("writing the report to %q: %w", file, cmp.Or(errors.Unwrap(err), err))
	}
	if isDevice(file) {
		device, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return failed(err)
		}
		return errors.Join(write(device), device.Close())
	}
	// Nothing is made beside the file until the end, since it may lie in the target.
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return failed(err)
	}
	spool, err := os.CreateTemp("", "vetgate-report-*")
	if err != nil {
		return failed(err)
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	_ = os.Remove(spool.Name()) // except on Windows, even a kill then leaves nothing
	if err := write(spool); err != nil {
		if onDisk, ok := errors.AsType[*fs.PathError](err); ok && onDisk.Path == spool.Name() {
			return fmt.Errorf("writing the report for %q in %q: %w", file, os.TempDir(), onDisk.Err)
		}
		return err
	}
	if err := atomicfile.Replace(file, io.NewSectionReader(spool, 0, math.MaxInt64), 0o644); err != nil {
		return failed(err)
	}
	return nil
}

// isDevice counts pipes too, and /dev/stdout wherever that leads.
func isDevice(file string) bool {
	info, err := os.Stat(file)
	return err == nil && (!info.Mode().IsRegular() || slices.Contains([]string{"/dev", "/dev/fd"}, filepath.Dir(file)))
}
