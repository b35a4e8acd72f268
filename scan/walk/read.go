package walk

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/parallel"
	"github.com/vetgate/vetgate/scan/text"
)

// readAll spends the budgets in order, and only then reads side by side, so
// that what is read does not depend on which core is faster.
func (w *walker) readAll(files []*fact.File) {
	admitted := slices.DeleteFunc(files, func(f *fact.File) bool { return !w.admit(f) })
	// Only reading tells text from other content, so a batch must fit even if it is all text.
	for len(admitted) > 0 {
		count, size := 1, admitted[0].Size
		for ; count < len(admitted) && size+admitted[count].Size <= w.textRoom(); count++ {
			size += admitted[count].Size
		}
		w.readBatch(admitted[:count])
		admitted = admitted[count:]
	}
}

func (w *walker) readBatch(files []*fact.File) {
	type result struct {
		archive []byte
		err     error
	}
	results := parallel.Map(files, func(f *fact.File) result {
		file, err := w.fsys.Open(f.Path)
		if err != nil {
			return result{err: err}
		}
		defer file.Close()
		data, err := w.load(f, file)
		return result{data, err}
	})
	for _, f := range files {
		w.hold(f)
	}
	for i, f := range files {
		w.account(f, results[i].archive, results[i].err, 0)
	}
}

// admit charges a file to the budget, or records why it does not fit.
func (w *walker) admit(f *fact.File) bool {
	switch {
	case f.Size > w.limits.FileBytes || f.Size < 0:
		w.gap(fact.NotRead, f, fmt.Sprintf("the file is over %d bytes (--max-file-size)", w.limits.FileBytes))
	case w.bytes+f.Size > w.limits.TotalBytes:
		w.gap(fact.NotRead, f, fmt.Sprintf("the target is over %d bytes in all (--max-total-size)", w.limits.TotalBytes))
	default:
		w.bytes += f.Size
		return true
	}
	return false
}

// textRoom is how much more text may be held. Under a cap on memory, most of
// that is left for what the readers make of the text.
func (w *walker) textRoom() int64 { return min(w.limits.TextBytes, fact.Memory/4) - w.text }

// isTooLargeForMemory reports whether reading a text could run into a tight cap.
// The densest take a hundred times their size, up to where the readers' own limits hold.
func isTooLargeForMemory(f *fact.File) bool {
	const perByte, mostForOne = 100, 640 << 20
	return min(f.Size*perByte, mostForOne) > fact.Memory
}

func (w *walker) hold(f *fact.File) {
	if f.Kind == fact.Text {
		w.text += f.Size
	}
}

var (
	errNoRoom      = errors.New("no room for more text")
	errNoMemory    = errors.New("it does not fit under this process's limit on memory (ulimit)")
	errZipAttached = errors.New("a zip is attached to its end")
	errResized     = errors.New("its size is not the size that was listed")
)

// load reads, hashes and classifies a file. It returns the bytes of an archive or a PDF.
// Of a large file that is none of these, nor text, it holds only the opening.
func (w *walker) load(f *fact.File, r io.Reader) ([]byte, error) {
	const opening = 128 << 10
	r = io.LimitReader(r, f.Size+1) // one more, to notice a file that has grown
	data, err := fill(make([]byte, 0, min(f.Size+1, opening)), r)
	// A zip is read from its end, so anything may stand before it.
	kind, mayBeZip := kindOf(f.Name(), data), HasArchiveEnding(f.Path)
	isPDF := isReadablePDF(f, data)
	switch {
	case err != nil:
		return nil, err
	case kind != fact.Text && kind != fact.Archive && !mayBeZip && !isPDF:
		return nil, hashOnly(f, kind, io.MultiReader(bytes.NewReader(data), r))
	case kind == fact.Text && isTooLargeForMemory(f):
		return nil, errNoMemory
	case f.Size > w.textRoom():
		return nil, errNoRoom
	case len(data) == opening:
		if data, err = fill(append(make([]byte, 0, f.Size+1), data...), r); err != nil {
			return nil, err
		}
	}
	if int64(len(data)) != f.Size {
		return nil, errResized
	}
	f.Kind, f.Sum = kind, sha256.Sum256(data)
	switch {
	case kind == fact.Archive || mayBeZip && archive.EndsAsZip(data):
		f.Kind = fact.Archive
		return data, nil
	case isPDF && !archive.EndsAsZip(data):
		return data, nil
	case kind == fact.Text:
		f.Text = text.Decode(data) // which may keep data, since nothing writes to it again
		if f.Language = languageOf(f); archive.EndsAsZip(data) {
			return nil, errZipAttached
		}
	}
	return nil, nil
}

// fill appends what r holds to data, up to its capacity.
func fill(data []byte, r io.Reader) ([]byte, error) {
	n, err := io.ReadFull(r, data[len(data):cap(data)])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:len(data)+n], err
}

func hashOnly(f *fact.File, kind fact.FileKind, r io.Reader) error {
	const ending = 128 << 10
	hash := sha256.New()
	size, err := io.CopyN(hash, r, max(f.Size-ending, 0))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	end, err := fill(make([]byte, 0, min(f.Size, ending)+1), r)
	switch {
	case err != nil:
		return err
	case size+int64(len(end)) != f.Size:
		return errResized
	// A zip behind an image or junk still unpacks.
	case (kind == fact.Media || kind == fact.Opaque) && archive.EndsAsZip(end):
		kind = fact.Document
	}
	hash.Write(end)
	f.Kind, f.Sum = kind, [sha256.Size]byte(hash.Sum(nil))
	return nil
}

// account records what became of a file that was admitted.
func (w *walker) account(f *fact.File, packed []byte, err error, depth int) {
	switch {
	case errors.Is(err, errNoMemory), errors.Is(err, errZipAttached):
		w.gap(fact.NotRead, f, err.Error())
	case errors.Is(err, errNoRoom) && w.limits.TextBytes > w.text+w.textRoom():
		w.gap(fact.NotRead, f, errNoMemory.Error())
	case errors.Is(err, errNoRoom):
		w.gap(fact.NotRead, f, fmt.Sprintf("the target has over %d bytes of text (--max-text-size)", w.limits.TextBytes))
	case err != nil:
		w.gap(fact.NotRead, f, "the file cannot be read: "+cause(err))
	case f.Kind == fact.Archive && depth >= w.limits.ArchiveDepth:
		w.gap(fact.NotRead, f, fmt.Sprintf("archives are nested over %d deep (--max-archive-depth)", w.limits.ArchiveDepth))
	case f.Kind == fact.Archive && w.inflated > w.limits.TotalBytes:
		w.gap(fact.NotRead, f, fmt.Sprintf("the target's archives unpack to over %d bytes in all (--max-total-size)", w.limits.TotalBytes))
	case f.Kind == fact.Archive:
		w.unpack(f, packed, depth+1)
	case packed != nil:
		w.readPDF(f, packed)
	}
}
