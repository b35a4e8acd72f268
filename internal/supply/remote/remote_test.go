package remote

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/singleflight"
)

func endpointAt(t *testing.T, address string) *Endpoint {
	t.Helper()
	e, err := NewEndpoint("the test", address, New(Config{}).Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestASilentHostIsAskedOnce(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	}))
	c, e := New(Config{}), endpointAt(t, server.URL)
	c.Timing.Stall = 50 * time.Millisecond
	_, err := c.Document(t.Context(), e, Request{URL: e.At("a"), Accept: "*/*", Limit: 1})
	if server.Close(); !errors.Is(err, ErrUnreachable) || requests.Load() > 1 {
		t.Errorf("%d requests end in %v", requests.Load(), err)
	}
}

func TestCallersShareARequestAndOutliveItsMaker(t *testing.T) {
	e := endpointAt(t, "https://registry.invalid")
	synctest.Test(t, func(t *testing.T) {
		var inFlight singleflight.Group
		var calls atomic.Int32
		ask := func(ctx context.Context) (string, error) {
			return share(ctx, &inFlight, e, "a", func() (string, error) {
				calls.Add(1)
				time.Sleep(time.Second)
				return "answer", ctx.Err()
			})
		}
		var callers sync.WaitGroup
		impatient, giveUp := context.WithCancel(t.Context())
		callers.Go(func() { _, _ = ask(impatient) })
		synctest.Wait()
		for range 5 {
			callers.Go(func() {
				if got, err := ask(t.Context()); got != "answer" || err != nil {
					t.Errorf("got %q, %v", got, err)
				}
			})
		}
		synctest.Wait()
		giveUp()
		if callers.Wait(); calls.Load() != 2 {
			t.Errorf("%d requests, want the abandoned one and one more", calls.Load())
		}
	})
}
