//go:build unix

package gitrepo

import (
	"os/exec"
	"syscall"
)

// isolate gives git a session of its own: ssh then has no terminal to prompt
// on, and git's helpers end with it.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
