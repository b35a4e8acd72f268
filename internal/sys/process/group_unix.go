//go:build unix

package process

import (
	"os"
	"syscall"
)

// Detached gives a process a session and a group of its own. It can then neither
// signal ours nor prompt on the terminal, and gets no Ctrl-C from there.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// SignalGroup signals a [Detached] process, and those that it has started.
func SignalGroup(leader *os.Process, signal syscall.Signal) error {
	return syscall.Kill(-leader.Pid, signal)
}
