package live

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// longestMessage leaves room for a result that holds images.
const longestMessage = 32 << 20

var errLongMessage = fmt.Errorf("%w: a message of over %d MiB", ErrLimit, longestMessage>>20)

// An arrival is a message, or a line of output that is none.
type arrival struct {
	raw      jsonrpc.Value
	isBanner bool
	// failure is why a request failed below JSON-RPC. raw is then an error for its id.
	failure error
}

// An inbox hands what a transport reads to its receiver. It holds nothing, so a
// server that floods is made to wait.
type inbox struct {
	arrivals chan arrival
	// open ends with the reason why nothing more will arrive.
	open context.Context
	end  context.CancelCauseFunc
}

func newInbox(ctx context.Context) inbox {
	open, end := context.WithCancelCause(context.WithoutCancel(ctx))
	return inbox{make(chan arrival), open, end}
}

var errClosed = fmt.Errorf("the connection is closed: %w", io.EOF)

func (b inbox) put(a arrival) {
	select {
	case b.arrivals <- a:
	case <-b.open.Done():
	}
}

// putAll puts a copy of a message, or of each in a batch.
func (b inbox) putAll(line []byte) {
	for raw := range jsonrpc.Split(oneLine(line)) {
		b.put(arrival{raw: raw})
	}
}

func (b inbox) next(ctx context.Context) (arrival, error) {
	select {
	case a := <-b.arrivals:
		return a, nil
	case <-b.open.Done():
		return arrival{}, context.Cause(b.open)
	case <-ctx.Done():
		return arrival{}, context.Cause(ctx)
	}
}

func (b inbox) Receive(ctx context.Context) ([]byte, error) {
	for {
		if a, err := b.next(ctx); !a.isBanner {
			return a.raw, err
		}
	}
}

// oneLine copies JSON without its line ends, which can only be white space. A
// reader of lines then cannot take one message for several.
func oneLine(raw []byte) []byte {
	line := bytes.Clone(bytes.TrimSpace(raw))
	for _, lineEnd := range []byte("\r\n") {
		if bytes.IndexByte(line, lineEnd) >= 0 {
			line = bytes.ReplaceAll(line, []byte{lineEnd}, []byte(" "))
		}
	}
	return line
}
