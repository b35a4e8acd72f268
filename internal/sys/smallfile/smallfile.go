// Package smallfile reads a file that someone else may have put in place.
package smallfile

import (
	"errors"
	"io"
	"os"
)

// The reasons for which a file that is there is refused.
var (
	ErrNotOrdinary = errors.New("not an ordinary file")
	ErrTooLarge    = errors.New("too large")
)

// Read refuses a pipe or a device, which could keep it waiting. For a file
// of more than most bytes it returns that many, with ErrTooLarge.
func Read(path string, most int) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, ErrNotOrdinary
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if len(data) > most {
		return data[:most], ErrTooLarge
	}
	return data, err
}
