// Package worker runs one of vetgate's own commands in a process of its own.
// Nothing else can stop a parser that hangs, or outlive one that aborts.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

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

// Command prepares this program to run with args. When ctx ends it is asked to
// stop, so that it can clean up, and is killed soon after.
func Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = time.Second
	return cmd, nil
}

// Report runs a command that was prepared with "--format json", and reads its one report.
func Report(ctx context.Context, cmd *exec.Cmd) (*finding.Report, error) {
	out, complaints := &tail{most: largestReport}, &tail{most: longestRefusal}
	cmd.Stdout, cmd.Stderr = out, complaints
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return nil, fmt.Errorf("starting a process: %w", err)
	case out.isCut:
		return nil, ErrTooLong
	}
	report := new(finding.Report)
	code := cmd.ProcessState.ExitCode()
	if (code == 0 || code == 1) && json.Unmarshal(out.kept, report) == nil {
		return report, nil
	}
	// A panic exits 2 as well, but its last line is a frame of the stack.
	lines := strings.Split(strings.TrimSpace(string(complaints.kept)), "\n")
	if message, ok := strings.CutPrefix(lines[len(lines)-1], "vetgate: "); ok && code == 2 {
		return nil, &Refusal{message}
	}
	return nil, ErrCrashed
}

// A tail keeps the last bytes that are written to it.
type tail struct {
	most  int
	kept  []byte
	isCut bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > t.most {
		t.kept, t.isCut = t.kept[len(t.kept)-t.most:], true
	}
	return len(p), nil
}
