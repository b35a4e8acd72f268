package worker

import (
	"context"

	"github.com/vetgate/vetgate/scan/finding"
)

// RunOn is [Run] for a command that is to outlive this process. If ctx ends
// first, the command goes on: it must keep its own result, and end by itself.
func RunOn(ctx context.Context, c Command) (*finding.Report, error) {
	var report *finding.Report
	done := make(chan error, 1)
	c.isDetached = true
	go func() {
		var err error
		report, err = Run(context.WithoutCancel(ctx), c)
		done <- err
	}()
	select {
	case err := <-done:
		return report, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
