package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func upTo(count int) (numbers []int) {
	for n := range count {
		numbers = append(numbers, n)
	}
	return numbers
}

func TestASlowItemHoldsUpOnlyItsResult(t *testing.T) {
	const count = 100
	lastIsDone := make(chan struct{})
	var got []int
	err := InOrder(t.Context(), 2, upTo(count), func(_ context.Context, n int) (int, error) {
		switch n {
		case 0:
			<-lastIsDone
		case count - 1:
			close(lastIsDone)
		}
		return n, nil
	}, func(n int) error { got = append(got, n); return nil })
	if err != nil || !slices.Equal(got, upTo(count)) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestAFailedItemStopsTheRestAndAwaitsThem(t *testing.T) {
	failure := errors.New("no such folder")
	var running atomic.Int32
	err := InOrder(t.Context(), 4, upTo(1000), func(ctx context.Context, n int) (int, error) {
		if n == 0 {
			return 0, failure
		}
		running.Add(1)
		defer running.Add(-1)
		<-ctx.Done()
		return n, nil
	}, func(int) error { return errors.New("a result came after the failure") })
	if !errors.Is(err, failure) || running.Load() != 0 {
		t.Errorf("got %v, with %d still running", err, running.Load())
	}
}
