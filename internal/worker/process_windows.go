package worker

import "syscall"

// ownGroup keeps a console's Ctrl-C from a job, so that its server can let it finish.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
