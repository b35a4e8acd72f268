package process

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeSize lets most messages through in one piece. With the usual 64 KiB, the two ends take turns at a large one.
const pipeSize = 256 << 10

// Widen enlarges the pipe that w writes to, if it is one and the system allows it.
func Widen(w io.Writer) {
	if file, ok := w.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
		}
	}
}
