package gitrepo

import (
	"os/exec"
	"syscall"
)

// isolate keeps git off the user's console, so that ssh cannot prompt on it.
func isolate(cmd *exec.Cmd) {
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}
