package seen

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/walk"
)

// A stamp differs after any change to a folder's files. Size and mtime would not do, since whoever
// writes a file can keep both. It goes by the inode's change time, which only the system sets, or else by content.
type stamp struct {
	digest string
	// latest is the last change time in the folder.
	latest time.Time
}

// Stamp differs after any change to a file, or to the files in a folder.
func Stamp(path string) string { return stampOf(realpath.Of(path), "").digest }

func stampOf(folder, scope string) (s stamp) {
	h := sha256.New()
	fmt.Fprintln(h, scope)
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if fmt.Fprintf(h, "%q %v\n", path, err); err != nil {
			return nil //nolint:nilerr // the error is a part of the stamp
		}
		inode, changed := changeTime(info)
		fmt.Fprintln(h, uint32(info.Mode()), info.Size(), info.ModTime().UnixNano(), inode, changed.UnixNano())
		if changed.IsZero() {
			addContent(h, path, info)
		} else if changed.After(s.latest) {
			s.latest = changed
		}
		return nil
	})
	s.digest = fmt.Sprintf("%x", h.Sum(nil)[:16])
	return s
}

func addContent(w io.Writer, path string, info fs.FileInfo) {
	if !info.Mode().IsRegular() {
		destination, _ := os.Readlink(path)
		fmt.Fprintln(w, destination)
	} else if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.CopyN(w, file, walk.DefaultLimits.FileBytes)
	}
}

// settle waits out the tick of the file system's clock in which the last change was made.
// A write that the stamp cannot tell from that one is then over before the bundle is read.
func (s stamp) settle() {
	tick := 20 * time.Millisecond
	if s.latest.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	time.Sleep(min(tick, time.Until(s.latest.Add(tick))))
}
