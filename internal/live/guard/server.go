package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// readServer passes on what the server sends, until the connection ends.
func (p *proxy) readServer() {
	for {
		line, err := p.Server.Receive(context.Background())
		if err != nil {
			p.stop(&ServerError{err})
			return
		}
		p.work(func() {
			for v := range jsonrpc.Split(line) {
				p.toClient(p.fromServer(jsonrpc.Read(v)))
			}
		})
	}
}

// fromServer returns what the client is to get of one message.
func (p *proxy) fromServer(m jsonrpc.Message) jsonrpc.Value {
	r := p.hear(m)
	switch {
	case r != nil && r.own != nil:
		p.continueList(p.shelfFor(r.method), r.own, m)
	case r != nil && m.Flaw != nil:
		return p.refuse(r.id, jsonrpc.InternalError, "refused the server's reply: "+m.Flaw.Error())
	case r != nil:
		return p.checkReply(r, m)
	case m.Flaw != nil:
		p.noteDropped("server", m.Flaw)
	case m.Method == "" && (m.ID.IsGiven() || m.Result.IsGiven()):
		p.noteDropped("server", errors.New("it answers no request"))
	default:
		return m.Raw
	}
	return nil
}

// hear takes note of a message, and returns the request that it answers, if any.
func (p *proxy) hear(m jsonrpc.Message) *request {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heardAt = time.Now()
	if s := p.shelfFor(m.Method); s != nil && m.Method == s.notice {
		s.events, s.current = s.events+1, nil
	}
	if m.Method != "" {
		return nil
	}
	r := p.pending.find(m.ID)
	if r == nil || r.isHeld {
		return nil
	}
	p.pending.remove(r)
	return r
}

func (p *proxy) checkReply(r *request, m jsonrpc.Message) jsonrpc.Value {
	// With the id that it chose, the client cannot take the reply for that of another request.
	if !bytes.Equal(m.ID, r.id) {
		m.Raw = m.Raw.With("id", r.id)
	}
	switch s := p.shelfFor(r.method); {
	case !m.Result.IsGiven():
	case s != nil && r.method == s.list:
		return p.checkList(s, r, m)
	case r.isOpening():
		return p.checkInstructions(r, m)
	}
	return m.Raw
}

func (p *proxy) checkInstructions(r *request, m jsonrpc.Message) jsonrpc.Value {
	result, err := m.Result.Pick("instructions")
	if err != nil {
		return p.refuse(r.id, jsonrpc.InternalError, "refused the server's reply: "+err.Error())
	}
	o := p.Standard.objectionToInstructions(result["instructions"])
	if o == "" {
		return m.Raw
	}
	p.Log.Note(fmt.Sprintf("withheld the text of the server's instructions: %s", o))
	return m.Raw.With("result", m.Result.With("instructions", nil))
}
