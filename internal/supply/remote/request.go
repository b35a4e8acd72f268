package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/vetgate/vetgate/scan/text"
)

const (
	maxAttempts  = 3
	maxRedirects = 5
)

// A Request asks for a document or a file.
type Request struct {
	URL *url.URL
	// Accept is empty for a file.
	Accept string
	// JSON, if set, is posted.
	JSON   []byte
	Limit  int64
	etag   string // of the cached copy
	intake *intake
}

type reply struct {
	url        *url.URL // after redirects
	status     int
	header     http.Header
	body       []byte // only of a 200
	retryAfter time.Duration
}

func newTransport(getenv func(string) string) http.RoundTripper {
	variable := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToLower(name))) }
	proxy := (&httpproxy.Config{HTTPProxy: variable("HTTP_PROXY"), HTTPSProxy: variable("HTTPS_PROXY"), NoProxy: variable("NO_PROXY")}).ProxyFunc()
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     30 * time.Second,
	}
}

// get returns a 200 reply, or a 304 if req has an etag. It retries what may
// pass, but not after a long wait, so that a silent host costs that wait once.
func (c *Client) get(ctx context.Context, reg *Endpoint, req Request) (reply, error) {
	for attempt := 1; ; attempt++ {
		started := time.Now()
		rep, err := c.follow(ctx, reg, req)
		if err != nil && ctx.Err() != nil {
			return reply{}, interrupted(ctx, reg)
		}
		if !IsTransient(err) || attempt == maxAttempts || time.Since(started) >= c.Timing.Stall {
			return rep, err
		}
		select {
		case <-time.After(max(c.Timing.Backoff<<(attempt-1), min(rep.retryAfter, c.Timing.RetryAfter))):
		case <-ctx.Done():
			return reply{}, interrupted(ctx, reg)
		}
	}
}

func interrupted(ctx context.Context, reg *Endpoint) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Fail(errors.Join(ErrUnreachable, ctx.Err()), "%s did not answer in time; try again", reg)
	}
	return ctx.Err()
}

// follow makes one attempt. It follows redirects itself, because net/http would
// pass a token on to a subdomain, another port or plain http.
func (c *Client) follow(ctx context.Context, reg *Endpoint, req Request) (reply, error) {
	allowed := c.Timing.Document
	if req.Accept == "" {
		allowed = c.Timing.File
	}
	ctx, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()
	for range maxRedirects + 1 {
		if err := reg.Check(req.URL); err != nil {
			return reply{}, err
		}
		rep, err := c.exchange(ctx, reg, req)
		if err != nil {
			return reply{}, err
		}
		location := rep.header.Get("Location")
		if rep.status/100 != 3 || rep.status == http.StatusNotModified || location == "" {
			err := statusError(reg, req, rep.status)
			failureIn(err).header = rep.header
			return rep, err
		}
		next, err := req.URL.Parse(location)
		if err != nil {
			break
		}
		if req.URL.Scheme == "https" && next.Scheme != "https" {
			return reply{}, Fail(ErrForeignHost, "%s redirects from https to %q; ask its operator to keep to https", reg, display(next))
		}
		next.User = nil
		req.URL = next
	}
	return reply{}, Fail(ErrUnreachable, "the redirects from %s lead nowhere; check the registry's address", reg)
}

func statusError(reg *Endpoint, req Request, status int) error {
	host := display(req.URL)
	switch {
	case status == http.StatusOK, status == http.StatusNotModified && req.etag != "":
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return Fail(ErrNotFound, "%s answers HTTP %d; check the name", host, status)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		if reg.Authorization(req.URL) != "" {
			return Fail(ErrDenied, "%s refuses your credential (HTTP %d); check that it is current and may read this package", host, status)
		}
		return Fail(ErrDenied, "%s wants a credential (HTTP %d); %s", host, status, reg.LoginHint)
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= 500:
		return failForNow("%s answers HTTP %d; try again later, or use --offline if the package is cached", host, status)
	default:
		return Fail(ErrUnreachable, "%s answers HTTP %d; check its address", host, status)
	}
}

// exchange sends one request and reads its reply within the time and size caps.
func (c *Client) exchange(ctx context.Context, reg *Endpoint, req Request) (reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(c.Timing.Stall, cancel)
	defer watchdog.Stop()

	out := &http.Request{Method: http.MethodGet, URL: req.URL, Header: c.header(reg, req)}
	if req.JSON != nil {
		out.Method, out.Body, out.ContentLength = http.MethodPost, io.NopCloser(bytes.NewReader(req.JSON)), int64(len(req.JSON))
		out.Header.Set("Content-Type", "application/json")
	}
	resp, err := c.Transport().RoundTrip(out.WithContext(ctx))
	if err != nil {
		return reply{}, networkError(ctx, req.URL, err)
	}
	defer resp.Body.Close()
	rep := reply{url: req.URL, status: resp.StatusCode, header: resp.Header}
	if rep.status != http.StatusOK {
		if seconds, err := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 32); err == nil {
			rep.retryAfter = time.Duration(seconds) * time.Second
		}
		return rep, nil
	}
	if resp.ContentLength > req.Limit {
		return reply{}, tooLarge(req.Limit)
	}
	// The cap counts decompressed bytes, so it stops a gzip bomb too.
	rep.body, err = req.intake.readAll(io.TeeReader(resp.Body, feeder{watchdog, c.Timing.Stall}), req.Limit)
	if _, isCrowded := errors.AsType[crowded](err); isCrowded || errors.Is(err, ErrTooLarge) {
		return reply{}, err
	} else if err != nil {
		return reply{}, networkError(ctx, req.URL, err)
	}
	return rep, nil
}

func (c *Client) header(reg *Endpoint, req Request) http.Header {
	h := http.Header{"User-Agent": {c.UserAgent}}
	if req.Accept != "" {
		h.Set("Accept", req.Accept)
	} else {
		// Some servers label a .tar.gz as gzip-encoded; decoding it would break the digest.
		h.Set("Accept-Encoding", "identity")
	}
	if req.etag != "" {
		h.Set("If-None-Match", req.etag)
	}
	if auth := reg.Authorization(req.URL); auth != "" {
		h.Set("Authorization", auth)
	}
	return h
}

func networkError(ctx context.Context, u *url.URL, err error) error {
	if ctx.Err() != nil {
		return failForNow("%s timed out; check the network, or use --offline if the package is cached", display(u))
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return Fail(ErrUnreachable, "%s is not trusted: %v; add its authority to the system's certificates", display(u), err)
	}
	return failForNow("%s is unreachable: %v; check the network and its address, or use --offline if the package is cached", display(u), err)
}

func tooLarge(limit int64) error {
	return Fail(ErrTooLarge, "the registry's reply is over the cap of %s; fetch the package yourself and scan the file", text.ByteSize(limit))
}

// A feeder puts a watchdog off whenever bytes arrive.
type feeder struct {
	watchdog *time.Timer
	stall    time.Duration
}

func (f feeder) Write(p []byte) (int, error) {
	f.watchdog.Reset(f.stall)
	return len(p), nil
}
