package live

import (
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
	for c.followStream() {
		select {
		case <-time.After(grace):
		case <-c.open.Done():
		}
	}
}

func (c *httpConn) followStream() (isOffered bool) {
	response, err := c.do(c.open, http.MethodGet, c.url, c.headers.of(jsonrpc.Message{}), nil)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return isEventStream(response) && !errors.Is(c.relay(newEventReader(response.Body)), ErrLimit)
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
	events := newEventReader(response.Body)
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
