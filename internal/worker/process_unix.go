//go:build unix

package worker

import "syscall"

// ownGroup keeps a terminal's Ctrl-C from a job, so that its server can let it finish.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
