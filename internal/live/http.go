package live

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// grace is how long a server is waited for where nothing depends on its answer.
const grace = time.Second

// An httpConn speaks Streamable HTTP: one POST for each message.
type httpConn struct {
	inbox
	server    Server
	url       *url.URL
	userAgent string
	headers   headerState
	// endpoint is where messages go once the server has turned out to speak the transport of 2024.
	endpoint atomic.Pointer[url.URL]
	// opening is held from the sending of initialize until its reply, which names the session.
	opening atomic.Pointer[chan struct{}]
	// underWay holds the cancel function of each modern request, by its id, and resumable one that keeps its stream from being resumed.
	underWay, resumable sync.Map
	listening, closing  sync.Once
}

func dial(ctx context.Context, server Server, options Options) (transport, error) {
	u, err := ParseURL(server.URL)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return &httpConn{inbox: newInbox(ctx), server: server, url: u, userAgent: "vetgate/" + options.Version, headers: headerState{schemas: map[string]jsonrpc.Value{}}}, nil
}

// An exchange is one message on its way.
type exchange struct {
	jsonrpc.Message
	// settle is called once nothing that follows need wait for it.
	settle func()
}

// Send waits a moment for a notification to be accepted, so that what follows cannot overtake it.
func (c *httpConn) Send(ctx context.Context, message []byte) error {
	if c.open.Err() != nil {
		return context.Cause(c.open)
	}
	settled := make(chan struct{})
	// One with a flaw is the server's to refuse.
	x := &exchange{jsonrpc.Read(oneLine(message)), sync.OnceFunc(func() { close(settled) })}
	if x.Method == "notifications/cancelled" {
		if cancel, ok := c.underWay.Load(string(x.Params.Get("requestId"))); ok {
			cancel.(context.CancelFunc)() // the modern era cancels by closing the stream
			return nil
		}
		if cancel, ok := c.resumable.Load(string(x.Params.Get("requestId"))); ok {
			cancel.(context.CancelFunc)()
		}
	}
	opening := c.opening.Load()
	if x.Method == "initialize" {
		c.opening.Store(&settled)
	}
	posting, cancel := context.WithCancel(c.open)
	if x.IsRequest() && IsModern(revisionOf(x.Message)) {
		c.underWay.Store(string(x.ID), cancel)
		opening = nil
	}
	go func() {
		defer cancel()
		if opening != nil && x.Method != "" {
			<-*opening
		}
		err := c.post(posting, x)
		x.settle()
		if x.IsRequest() {
			c.underWay.Delete(string(x.ID))
		}
		if err != nil && x.IsRequest() && posting.Err() == nil {
			c.fail(x, err)
		}
	}()
	if !x.IsRequest() {
		select {
		case <-settled:
		case <-time.After(grace):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// fail answers a request with the server's own error if it gave one, and else with ours.
func (c *httpConn) fail(x *exchange, err error) {
	if own, ok := errors.AsType[*jsonrpc.Error](err); ok {
		c.put(arrival{raw: own.Reply(x.ID)})
		return
	}
	c.put(arrival{raw: (&jsonrpc.Error{Code: jsonrpc.InternalError, Message: err.Error()}).Reply(x.ID), failure: err})
}

var errNoReply = fmt.Errorf("%w: its HTTP response holds no reply", ErrProtocol)

// post returns nil once a request's reply has been delivered, or is due on the stream of 2024.
func (c *httpConn) post(ctx context.Context, x *exchange) error {
	endpoint := c.endpoint.Load()
	response, err := c.do(ctx, http.MethodPost, cmp.Or(endpoint, c.url), c.headers.of(x.Message), x.Raw)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		refusal := refusalIn(response)
		if endpoint != nil || x.Method != "initialize" || !suggestsOldTransport(response.StatusCode, refusal) {
			return refusal
		}
		if err := c.openOldTransport(); err != nil {
			if errors.Is(err, errNotOld) {
				return refusal
			}
			return err
		}
		return c.post(ctx, x)
	case endpoint != nil:
		return nil
	case x.Method == "notifications/initialized":
		c.listening.Do(func() { go c.listen() })
	}
	if !x.IsRequest() && x.Method != "" {
		return nil
	}
	return c.readReply(ctx, x, response)
}

func (c *httpConn) readReply(ctx context.Context, x *exchange, response *http.Response) error {
	if isEventStream(response) {
		return c.awaitReply(ctx, x, response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, longestMessage+1))
	switch {
	case len(body) > longestMessage:
		return errLongMessage
	case err == nil && isMessage(bytes.TrimSpace(body)) && c.deliver(x, response.Header, body):
		return nil
	}
	return errNoReply
}

// deliver hands on the messages in a body or an event, and reports whether x's reply was among them.
func (c *httpConn) deliver(x *exchange, header http.Header, data []byte) (isAnswered bool) {
	for raw := range jsonrpc.Split(oneLine(data)) {
		if m := jsonrpc.Read(raw); m.Method == "" && x.IsRequest() && isSameID(m.ID, x.ID) {
			c.headers.learn(x.Method, header, m.Result)
			x.settle()
			isAnswered = true
		}
		c.put(arrival{raw: raw})
	}
	return isAnswered
}

// isSameID allows for a server that writes an id back with other escapes.
func isSameID(a, b []byte) bool {
	x, _ := fingerprints.Canonical(a)
	y, _ := fingerprints.Canonical(b)
	return bytes.Equal(x, y)
}

// refusalIn returns the JSON-RPC error in a failed response, or else its status.
func refusalIn(response *http.Response) error {
	const longestError = 64 << 10
	status := statusError(response.StatusCode)
	if status.Is(ErrUnauthorized) {
		return status
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, longestError))
	if _, own, err := parse(jsonrpc.Trim(body)); err == nil && own != nil {
		return own
	}
	return status
}

func (c *httpConn) Close() error {
	c.closing.Do(func() {
		c.end(errClosed)
		if header := c.headers.of(jsonrpc.Message{}); header.Get(sessionHeader) != "" {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(c.open), grace)
			defer cancel()
			if response, err := c.do(ctx, http.MethodDelete, c.url, header, nil); err == nil {
				response.Body.Close()
			}
		}
	})
	return nil
}
