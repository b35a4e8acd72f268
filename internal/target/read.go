package target

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/text"
)

// tooLarge is the error for one file that is over MaxBytes.
func (o *Opener) tooLarge(what string) error {
	return fmt.Errorf("%s is over %s; raise --max-file-size to read it", what, text.ByteSize(o.MaxBytes))
}

// read reads a file on this machine, within MaxBytes.
func (o *Opener) read(name string) ([]byte, error) {
	data, err := smallfile.Read(name, o.MaxBytes)
	if errors.Is(err, smallfile.ErrTooLarge) {
		return nil, o.tooLarge(strconv.Quote(name))
	} else if err != nil {
		return nil, fmt.Errorf("reading %q: %w", name, err)
	}
	return data, nil
}

// ReadIn reads a file of a tree, within MaxBytes.
func (o *Opener) ReadIn(tree fs.FS, name string) ([]byte, error) {
	switch info, err := fs.Stat(tree, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%q is not an ordinary file", name)
	case info.Size() > o.MaxBytes:
		return nil, o.tooLarge(strconv.Quote(name))
	}
	file, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return smallfile.ReadAll(file, o.MaxBytes)
}

// ReadStdin reads the target [Stdin], within MaxBytes, for [Opener.Open] to open later.
func (o *Opener) ReadStdin(in io.Reader) (err error) {
	if o.stdin != nil {
		return errors.New("- is named twice, and there is one standard input")
	}
	o.stdin, err = smallfile.ReadAll(in, o.MaxBytes)
	if errors.Is(err, smallfile.ErrTooLarge) {
		return o.tooLarge("standard input")
	} else if err != nil {
		return fmt.Errorf("reading standard input: %w", err)
	}
	_, err = o.stdinName()
	return err
}

func (o *Opener) stdinName() (string, error) {
	name, err := NameFor(o.stdin)
	if err != nil {
		return "", fmt.Errorf("reading standard input: %w", err)
	}
	return name, nil
}
