//go:build !linux && !darwin

package seen

import (
	"io/fs"
	"time"
)

// changeTime has none to give. On Windows, a program can set it.
func changeTime(fs.FileInfo) (inode uint64, changed time.Time) { return 0, time.Time{} }
