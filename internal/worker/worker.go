// Package worker runs vetgate's own commands in processes of their own: one a job,
// or many in a [Pool]. Nothing else can stop a parser that hangs, or outlive one that aborts.
package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/scan/finding"
)

// What a target makes a process write must not exhaust its parent.
const (
	largestReport  = 32 << 20
	longestRefusal = 64 << 10
)

var (
	// ErrCrashed means that the process ended with neither a report nor a refusal.
	ErrCrashed = errors.New("it crashed the process that was reading it")
	// ErrTooLong means that the report was more than is taken from a process.
	ErrTooLong = errors.New("its report is too long to pass on; vet it from the command line")
)

// A Refusal is the command's own message about bad input or a bad setting.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return r.Message }

// Unread makes the report on something that could not be read.
type Unread func(source string, cause error) *finding.Report

// A Command is a run of this program.
type Command struct {
	Args []string
	// Dir is the working folder, or empty for this process's own.
	Dir   string
	Input []byte
	// isDetached keeps a terminal's Ctrl-C from a server's job, so that the server can let it finish.
	isDetached bool
}

// prepare has the process asked to stop when ctx ends, so that it can clean up, and killed soon after.
func (c Command) prepare(ctx context.Context) *exec.Cmd {
	self, err := os.Executable()
	cmd := exec.CommandContext(ctx, self, c.Args...)
	cmd.Err, cmd.Dir, cmd.WaitDelay = err, c.Dir, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if c.isDetached {
		cmd.SysProcAttr, cmd.WaitDelay = process.Detached(), 3*time.Second // a probe has a server of its own to stop
	}
	return cmd
}

// Run returns the one report that a command writes, as JSON. If ctx ends first, the error is its cause.
func Run(ctx context.Context, c Command) (*finding.Report, error) {
	cmd, stdout, stderr := c.prepare(ctx), &process.Tail{Most: largestReport}, &process.Tail{Most: longestRefusal}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.Input), stdout, stderr
	err := cmd.Run()
	out, isWhole := stdout.Text()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return nil, fmt.Errorf("starting a process: %w", err)
	case !isWhole:
		return nil, ErrTooLong
	}
	report := new(finding.Report)
	code := cmd.ProcessState.ExitCode()
	if (code == 0 || code == 1) && json.Unmarshal([]byte(out), report) == nil {
		return report, nil
	}
	// A panic exits 2 as well, but its last line is a frame of the stack.
	complaints, _ := stderr.Text()
	lines := strings.Split(strings.TrimSpace(complaints), "\n")
	if message, ok := strings.CutPrefix(lines[len(lines)-1], "vetgate: "); ok && code == 2 {
		return nil, &Refusal{message}
	}
	return nil, ErrCrashed
}
