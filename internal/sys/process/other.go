//go:build !linux

package process

import (
	"io"
	"os"
	"os/exec"
)

// Only Linux lets a process adopt its orphans or resize a pipe. Elsewhere the group alone is stopped.

func startWatched(cmd *exec.Cmd) error      { return cmd.Start() }
func unwatch(*exec.Cmd)                     {}
func descendants(*os.Process) []*os.Process { return nil }

// Widen does nothing.
func Widen(io.Writer) {}
