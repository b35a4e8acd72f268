// Package remote is how vetgate asks a registry, an advisory database or a model
// hub: with caps on time and size, retries, a cache, and credentials that stay on their host.
package remote

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// Config holds a Client's settings. The zero value uses no cache.
type Config struct {
	// Getenv is the only source of variables, HOME included. Nil means that none is set.
	Getenv func(string) string
	// Offline answers from the cache and makes no request.
	Offline   bool
	UserAgent string
}

// Timing is how long a Client waits.
type Timing struct {
	Stall          time.Duration // without a byte
	Document, File time.Duration // for one attempt, against a server that drips
	Backoff        time.Duration // before the first retry; it doubles
	RetryAfter     time.Duration // the most that a server may ask for
}

// A Client makes requests. It is safe for concurrent use.
type Client struct {
	Config
	Timing    Timing
	Transport func() http.RoundTripper
	inFlight  singleflight.Group
}

// New returns a Client. It reads no settings until one is needed.
func New(cfg Config) *Client {
	if cfg.Getenv == nil {
		cfg.Getenv = func(string) string { return "" }
	}
	cfg.UserAgent = cmp.Or(cfg.UserAgent, "vetgate")
	return &Client{
		Config:    cfg,
		Timing:    Timing{Stall: 8 * time.Second, Document: time.Minute, File: 10 * time.Minute, Backoff: 100 * time.Millisecond, RetryAfter: 2 * time.Second},
		Transport: sync.OnceValue(func() http.RoundTripper { return newTransport(cfg.Getenv) }),
	}
}

var errAbandoned = errors.New("the caller gave up")

// receive makes a request, shared by name, when there is room for its reply, and
// counts that against the caller's job.
func (c *Client) receive(ctx context.Context, reg *Endpoint, name string, fetch func(*intake) (Document, error)) (Document, error) {
	ctx, end := Job(ctx)
	defer end()
	j := jobOf(ctx)
	for {
		doc, err := share(ctx, &c.inFlight, reg, name, func() (Document, error) {
			in := &intake{job: j}
			defer in.close()
			doc, err := fetch(in)
			if err != nil && in.refusal != nil {
				err = in.refusal
			}
			return doc, err
		})
		if err == nil {
			if err = j.take(int64(len(doc.Body))); err == nil {
				return doc, nil
			}
		}
		full, isCrowded := errors.AsType[crowded](err)
		if !isCrowded {
			return Document{}, err
		}
		if full.job == j { // and not that of another caller, whose request was shared
			select {
			case <-full.vacated:
			case <-ctx.Done():
			}
		}
	}
}

// share runs fetch once for all who ask by the same name at the same time. If
// the caller that runs it gives up, another takes over.
func share[T any](ctx context.Context, inFlight *singleflight.Group, reg *Endpoint, name string, fetch func() (T, error)) (value T, err error) {
	for ctx.Err() == nil {
		select {
		case result := <-inFlight.DoChan(reg.Base.String()+" "+name, func() (any, error) {
			value, err := fetch()
			if ctx.Err() != nil {
				return nil, errAbandoned
			}
			return value, err
		}):
			if !errors.Is(result.Err, errAbandoned) {
				value, _ = result.Val.(T)
				return value, result.Err
			}
		case <-ctx.Done():
		}
	}
	return value, interrupted(ctx, reg)
}
