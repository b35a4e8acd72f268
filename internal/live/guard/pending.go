package guard

import (
	"errors"
	"maps"
	"strconv"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

const mostPending = 10_000

// A request is one that has had no reply yet.
type request struct {
	id     jsonrpc.Value
	method string
	since  time.Time
	// cursor is the page that a list asks for, or nil for the first.
	cursor *digest
	// own is set if the guard is the one asking.
	own *ownList
	// isHeld is set until the server is sent the request.
	isHeld bool
	// isAbandoned is set if nobody waits for the reply, though one may come.
	isAbandoned bool
}

// isAwaited is false for a subscription too, which is answered only when it ends.
func (r *request) isAwaited() bool { return !r.isAbandoned && r.method != "subscriptions/listen" }

// pending has the requests by their ids, as written. A reply reaches the client only if
// it takes one from here, so none can pass for the answer to a list without being checked as one.
type pending map[string]*request

func (p pending) add(r *request) error {
	if len(p) >= mostPending {
		maps.DeleteFunc(p, func(_ string, r *request) bool { return r.isAbandoned })
	}
	switch earlier := p[string(r.id)]; {
	case earlier != nil && !earlier.isAbandoned:
		return errors.New("a request with this id is still waiting for its reply")
	case len(p) >= mostPending:
		return errors.New("too many requests are waiting for a reply")
	}
	p[string(r.id)] = r
	return nil
}

// find returns the request with the id, else one whose id a client might take for it, else nil.
func (p pending) find(id jsonrpc.Value) *request {
	if r := p[string(id)]; r != nil || !id.IsGiven() {
		return r
	}
	want := looseID(id)
	for _, r := range p {
		if looseID(r.id) == want {
			return r
		}
	}
	return nil
}

// looseID is the same for 1, 1.0 and "1".
func looseID(id jsonrpc.Value) string {
	if number, err := strconv.ParseFloat(string(id), 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return id.Text()
}

func (p pending) remove(r *request) {
	if p[string(r.id)] == r {
		delete(p, string(r.id))
	}
}

func (p pending) awaitsAny() bool {
	for _, r := range p {
		if r.isAwaited() {
			return true
		}
	}
	return false
}

func (r *request) isOpening() bool { return r.method == "initialize" || r.method == "server/discover" }
