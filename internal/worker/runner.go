package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/scan/finding"
)

// ErrTimedOut means that a job had no report within the time limit.
var ErrTimedOut = errors.New("the time limit passed before it was read")

// Settings say how a server's jobs are run.
type Settings struct {
	// Policy is the policy file's absolute path, or empty for the usual one.
	Policy string
	// Limits are flags for each job that reads a target's files.
	Limits []string
	// GitHosts are those whose repositories a client may name.
	GitHosts []string
	// Workers is the most jobs that run at once.
	Workers int
	// Timeout covers a job's wait for its turn, and its run.
	Timeout time.Duration
	Unread  Unread
}

// A Runner runs a server's jobs, a few at a time. It is safe for concurrent use.
type Runner struct {
	Settings
	running chan struct{}
}

// NewRunner returns a runner with no job under way.
func NewRunner(settings Settings) *Runner {
	return &Runner{settings, make(chan struct{}, settings.Workers)}
}

// Run waits for the job's turn and returns its report. A crash gives a report
// that says so. A [*Refusal] is about the job, and never about the policy.
func (r *Runner) Run(ctx context.Context, job Job) (*finding.Report, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, ErrTimedOut)
	defer cancel()
	select {
	case r.running <- struct{}{}:
		defer func() { <-r.running }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	flags := []string{job.command, "--format", "json"}
	if r.Policy != "" {
		flags = append(flags, "--policy", r.Policy)
	}
	if job.command != "probe" {
		flags = append(flags, r.Limits...)
	}
	report, err := Run(ctx, Command{Args: append(flags, job.args...), Dir: job.Dir, Input: []byte(job.stdin), isDetached: true})
	switch _, isRefusal := errors.AsType[*Refusal](err); {
	case err == nil:
		return report, nil
	case errors.Is(err, ErrCrashed), errors.Is(err, ErrTooLong):
		return r.Unread(job.Source, err), nil
	case isRefusal:
		if _, broken := policy.Find(r.Policy, os.Getenv); broken != nil {
			return nil, fmt.Errorf("the policy has changed since the start: %w", broken)
		}
	}
	return nil, err
}
