package marketplace

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/parallel"
)

// A Pool vets jobs in processes of their own.
type Pool struct {
	Vetter vet.Vetter
	// Command is one that calls [Work].
	Command worker.Command
	// Timeout is for one job.
	Timeout time.Duration
}

// Run hands on each job's report, in order. It fails only if emit does, or if
// no process can be started.
func (p Pool) Run(ctx context.Context, jobs []Job, emit func(*finding.Report) error) error {
	workers := worker.NewPool(p.Command, setup{p.Vetter.Options, p.Vetter.Policy.Source(), p.Vetter.Former, p.Vetter.Today})
	defer workers.Close()
	tooSlow := fmt.Errorf("reading it took over %s (--timeout)", p.Timeout)
	return parallel.InOrder(ctx, workers.Size(), jobs, func(ctx context.Context, job Job) (*finding.Report, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, tooSlow)
		defer cancel()
		report, err := workers.Run(ctx, job)
		if errors.Is(err, tooSlow) || errors.Is(err, worker.ErrCrashed) {
			return p.Vetter.Unread(job.source(), err), nil
		}
		return report, err
	}, emit)
}
