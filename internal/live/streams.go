package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// listen follows the stream on which a legacy server speaks unasked, for as long as it offers one.
func (c *httpConn) listen() {
	mark := newBookmark()
	for wait := time.Duration(0); ; wait = mark.retry {
		stream, err := c.reopen(c.open, c.headers.of(jsonrpc.Message{}), mark, wait)
		if err != nil && mark.lastID != "" && c.open.Err() == nil {
			mark.lastID = "" // the server has forgotten that place, and may offer a new stream
			continue
		} else if err != nil {
			return
		}
		err = c.relay(newEventReader(stream, mark))
		stream.Close()
		if errors.Is(err, ErrLimit) {
			return
		}
	}
}

// reopen asks for a stream, from a bookmark on. It tries again while the server cannot be reached, as in a restart.
func (c *httpConn) reopen(ctx context.Context, header http.Header, mark *bookmark, wait time.Duration) (_ io.ReadCloser, err error) {
	const mostTries = 5
	if mark.lastID != "" {
		header.Set("Last-Event-ID", mark.lastID)
	}
	for try := range mostTries {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		wait = mark.retry << try
		var response *http.Response
		if response, err = c.do(ctx, http.MethodGet, c.url, header, nil); err != nil {
			continue
		} else if isEventStream(response) {
			return response.Body, nil
		}
		response.Body.Close()
		// A conflict is the old stream, which the server has yet to see closed.
		if err = statusError(response.StatusCode); response.StatusCode < http.StatusInternalServerError && response.StatusCode != http.StatusConflict {
			break
		}
	}
	return nil, err
}

// awaitReply reads a request's stream up to its reply. A legacy server may close the stream
// before that, once it has given an event an id, and is then asked for the rest.
func (c *httpConn) awaitReply(ctx context.Context, x *exchange, response *http.Response) error {
	const longestSilence = 30 * time.Minute
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.resumable.Store(string(x.ID), cancel)
	defer c.resumable.Delete(string(x.ID))

	header := c.headers.of(jsonrpc.Message{})
	if session := response.Header.Get(sessionHeader); x.Method == "initialize" && session != "" {
		header.Set(sessionHeader, session)
	}
	mark, heardAt := newBookmark(), time.Now()
	for stream := response.Body; ; {
		before := mark.lastID
		err := c.readUntilReply(x, response.Header, newEventReader(stream, mark))
		stream.Close()
		if mark.lastID != before {
			heardAt = time.Now()
		}
		if !errors.Is(err, errNoReply) || mark.lastID == "" || !x.IsRequest() || IsModern(revisionOf(x.Message)) || time.Since(heardAt) > longestSilence {
			return err
		}
		if stream, err = c.reopen(ctx, header, mark, mark.retry); ctx.Err() != nil {
			return nil // a cancelled request gets no reply
		} else if err != nil {
			return fmt.Errorf("%w, and its stream could not be resumed: %w", errNoReply, err)
		}
	}
}

func (c *httpConn) readUntilReply(x *exchange, header http.Header, events *eventReader) error {
	for {
		switch e, err := events.next(); {
		case errors.Is(err, ErrLimit):
			return err
		case err != nil:
			return errNoReply
		case e.name == "message" && c.deliver(x, header, e.data):
			return nil
		}
	}
}

// relay hands on a stream's messages, and returns why it has ended.
func (c *httpConn) relay(events *eventReader) error {
	for {
		e, err := events.next()
		if err != nil {
			return err
		}
		if e.name == "message" {
			c.putAll(e.data)
		}
	}
}

// suggestsOldTransport reports whether a refused POST may have met a server of 2024.
func suggestsOldTransport(status int, refusal error) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, status) &&
		!jsonrpc.HasCode(refusal, jsonrpc.UnsupportedVersion)
}

var errNotOld = errors.New("the server does not speak the SSE transport")

// openOldTransport opens the one stream on which a server of 2024 says
// everything, starting with where to post.
func (c *httpConn) openOldTransport() error {
	response, err := c.do(c.open, http.MethodGet, c.url, nil, nil) //nolint:bodyclose // the goroutine that reads it does
	if err != nil {
		return err
	}
	events := newEventReader(response.Body, newBookmark())
	if err := c.readEndpoint(response, events); err != nil {
		response.Body.Close()
		return err
	}
	go func() {
		defer response.Body.Close()
		err := c.relay(events)
		if !errors.Is(err, ErrLimit) {
			err = fmt.Errorf("the server closed its event stream: %w", io.EOF)
		}
		c.end(err)
	}()
	return nil
}

func (c *httpConn) readEndpoint(response *http.Response, events *eventReader) error {
	if status := statusError(response.StatusCode); status.Is(ErrUnauthorized) {
		return status
	}
	if !isEventStream(response) {
		return errNotOld
	}
	first, err := events.next()
	if err != nil || first.name != "endpoint" {
		return errNotOld
	}
	endpoint, err := c.url.Parse(string(first.data))
	if err != nil || !isSameOrigin(endpoint, c.url) {
		return fmt.Errorf("%w: it asks for messages to be posted to another origin", ErrProtocol)
	}
	c.endpoint.Store(endpoint)
	return nil
}
