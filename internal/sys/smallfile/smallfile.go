// Package smallfile reads a file that someone else may have put in place.
package smallfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// The reasons for which a file that is there is refused.
var (
	ErrNotOrdinary = errors.New("it is not an ordinary file")
	ErrTooLarge    = errors.New("it is larger than")
)

// Read refuses a pipe or a device, which could keep it waiting. For a file of more
// than most bytes it returns that many, with ErrTooLarge. Its errors name no path.
func Read(path string, most int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, ErrNotOrdinary
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, Cause(err)
	}
	defer file.Close()
	return ReadAll(file, most)
}

// ReadAll is [Read] for a stream.
func ReadAll(r io.Reader, most int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, most+1))
	switch {
	case int64(len(data)) <= most:
		return data, Cause(err)
	case most < 1<<20:
		return data[:most], fmt.Errorf("%w %d KiB", ErrTooLarge, most>>10)
	}
	return data[:most], fmt.Errorf("%w %d MiB", ErrTooLarge, most>>20)
}

// Cause leaves out the path that an error names, for a message that names it already, or must not.
func Cause(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}
