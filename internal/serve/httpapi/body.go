package httpapi

import (
	"errors"
	"io"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/vetgate/vetgate/scan/text"
)

// room bounds the bytes of all the bodies that are held, in memory or on disk.
type room struct {
	size int64
	used atomic.Int64
}

// A body is a request's, under its limits. Every error but io.EOF is a [*problem].
type body struct {
	request     *http.Request
	room        *room
	limit, read int64
}

func (b *body) Read(p []byte) (int, error) {
	if b.request.ContentLength > b.limit {
		return 0, b.tooLarge()
	}
	n, err := b.request.Body.Read(p)
	b.read += int64(n)
	switch used := b.room.used.Add(int64(n)); {
	case b.read > b.limit:
		return 0, b.tooLarge()
	case used > b.room.size:
		return 0, busy()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return 0, problemf(http.StatusRequestTimeout, "the request took too long to arrive; try again")
	case err != nil && !errors.Is(err, io.EOF):
		return 0, problemf(http.StatusBadRequest, "the request was cut short on its way; try again")
	}
	return n, err
}

func (b *body) tooLarge() error {
	return problemf(http.StatusRequestEntityTooLarge, "that is larger than this server's limit of %s; scan it with vetgate on your own machine instead", text.ByteSize(b.limit))
}

// release gives its room back.
func (b *body) release() { b.room.used.Add(-b.read) }
