package parallel

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// InOrder does a few items at once, and emits their results in order. Many results
// may wait for their turn, so that one slow item leaves no core idle. The first
// error stops the rest, which are still awaited, so that each can clean up.
func InOrder[T, R any](ctx context.Context, atOnce int, items []T, do func(context.Context, T) (R, error), emit func(R) error) (err error) {
	type outcome struct {
		result R
		err    error
	}
	const mostWaiting = 256
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := make(chan chan outcome, mostWaiting)
	go func() {
		var running errgroup.Group
		running.SetLimit(atOnce)
		for _, item := range items {
			done := make(chan outcome, 1)
			outcomes <- done
			running.Go(func() error {
				var o outcome
				if o.err = context.Cause(ctx); o.err == nil {
					o.result, o.err = do(ctx, item)
				}
				done <- o
				return nil
			})
		}
		close(outcomes)
	}()
	for done := range outcomes {
		o := <-done
		if err = cmp.Or(err, o.err); err == nil {
			err = emit(o.result)
		}
		if err != nil {
			cancel()
		}
	}
	return err
}
