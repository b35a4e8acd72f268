// Package guard is a proxy between an MCP client and a server. It hides the tools
// and prompts that are not as they were approved, refuses calls to them, and lets
// all else through as it was written.
//
// A call that comes before a whole list, or after a list-changed notice, waits until the guard
// has listed the tools itself. A refusal is error -32602, with none of the server's text but a
// plain name. A batch is checked and answered message by message. Broken JSON, a reply to no
// request, and a repeated or differently cased key that the guard acts on are dropped. The
// client has filled in a command before the guard sees it, so a variable in a pinned command
// matches any text.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// A Conversation is what the guard stands in the middle of.
type Conversation struct {
	// In and Out carry the client's messages, one a line.
	In       io.Reader
	Out      io.Writer
	Server   live.Conn
	Standard *Standard
	// Timeout, if set, takes the place of each of the usual time limits.
	Timeout time.Duration
	Log     *Log
}

// A ServerError means that the server ended or hung before the client was done.
type ServerError struct{ Cause error }

func (e *ServerError) Error() string { return e.Cause.Error() }

var errFinished = errors.New("the client has all its replies")

// A proxy has one goroutine for each direction, so that neither side can block the other.
type proxy struct {
	Conversation
	ctx  context.Context
	stop context.CancelCauseFunc

	// upstream is held from judging a message until it is sent, so that none overtakes another.
	upstream   sync.Mutex
	downstream sync.Mutex

	// mu guards the rest, and is never held while reading or writing.
	mu      sync.Mutex
	pending pending
	shelves []*shelf
	// working counts the messages that are on their way through.
	working, dropped int
	// heardAt is when the server last spoke, and partedAt when the client's input ended.
	heardAt, partedAt time.Time
}

// Run lasts until the client's input has ended and its requests are answered. It closes the server.
func (c Conversation) Run(ctx context.Context) error {
	p := &proxy{Conversation: c, pending: pending{}, shelves: newShelves()}
	p.ctx, p.stop = context.WithCancelCause(ctx)
	defer p.stop(nil)
	var receiving sync.WaitGroup
	receiving.Go(p.readServer)
	go p.readClient()
	p.watch()
	_ = p.Server.Close()
	receiving.Wait()
	err := context.Cause(p.ctx)
	if errors.Is(err, errFinished) {
		return nil
	}
	p.failPending()
	return err
}

// work runs one step, and ends the conversation if the client has left and is owed nothing more.
func (p *proxy) work(step func()) {
	p.mu.Lock()
	p.working++
	p.mu.Unlock()
	step()
	p.mu.Lock()
	defer p.mu.Unlock()
	isHolding := slices.ContainsFunc(p.shelves, func(s *shelf) bool { return len(s.held) > 0 })
	p.working--
	if p.working == 0 && !p.partedAt.IsZero() && !isHolding && !p.pending.awaitsAny() {
		p.stop(errFinished)
	}
}

func (p *proxy) failPending() {
	p.mu.Lock()
	unanswered := slices.SortedFunc(maps.Values(p.pending), func(a, b *request) int { return a.since.Compare(b.since) })
	unanswered = slices.DeleteFunc(unanswered, func(r *request) bool { return r.own != nil || r.isAbandoned })
	p.mu.Unlock()
	for _, r := range unanswered {
		p.toClient(errorReply(r.id, jsonrpc.InternalError, "the server ended or hung before it answered; the cause is in the guard's log"))
	}
}

func (p *proxy) toClient(line jsonrpc.Value) {
	if line == nil {
		return
	}
	p.downstream.Lock()
	defer p.downstream.Unlock()
	if _, err := p.Out.Write(append(line, '\n')); err != nil {
		p.stop(err)
	}
}

func (p *proxy) toServer(line jsonrpc.Value) {
	if line == nil {
		return
	}
	ctx, cancel := context.WithTimeoutCause(p.ctx, cmp.Or(p.Timeout, longestSilence), errors.New("the server has stopped reading"))
	defer cancel()
	if err := p.Server.Send(ctx, line); err != nil {
		cause := &ServerError{cmp.Or(context.Cause(ctx), err)}
		// What the server wrote before it ended is still to be read.
		time.AfterFunc(time.Second, func() { p.stop(cause) })
	}
}

// refuse notes a refusal, and returns the reply that tells the client of it. A notification gets none.
func (p *proxy) refuse(id jsonrpc.Value, code int, reason string) jsonrpc.Value {
	p.Log.Note(reason)
	if !id.IsGiven() {
		return nil
	}
	return errorReply(id, code, reason)
}

// errorReply has the guard's own words alone, since a model may read them.
func errorReply(id jsonrpc.Value, code int, reason string) jsonrpc.Value {
	return (&jsonrpc.Error{Code: code, Message: "vetgate guard: " + reason}).Reply(id)
}

func (p *proxy) noteDropped(sender string, cause error) {
	const mostNotes = 100
	p.mu.Lock()
	p.dropped++
	dropped := p.dropped
	p.mu.Unlock()
	if dropped <= mostNotes {
		p.Log.Note(fmt.Sprintf("dropped a message from the %s: %v", sender, cause))
	}
	if dropped == mostNotes {
		p.Log.Note("no more dropped messages will be noted")
	}
}
