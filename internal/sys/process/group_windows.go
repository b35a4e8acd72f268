package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detached keeps a process off the user's console, where it could prompt or get a Ctrl-C.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

// SignalGroup kills the tree of a process that still runs. Windows has no milder signal.
func SignalGroup(leader *os.Process, _ syscall.Signal) error {
	if err := leader.WithHandle(func(uintptr) {}); err != nil {
		return err
	}
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}
