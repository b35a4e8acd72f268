package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"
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
			for m := range messagesOn(line) {
				p.toClient(p.fromServer(m))
			}
		})
	}
}

// fromServer returns what the client is to get of one message.
func (p *proxy) fromServer(m message) value {
	r := p.hear(m)
	switch {
	case r != nil && r.own != nil:
		p.continueList(p.shelfFor(r.method), r.own, m)
	case r != nil && m.flaw != nil:
		return p.refuse(r.id, internalError, "refused the server's reply: "+m.flaw.Error())
	case r != nil:
		return p.checkReply(r, m)
	case m.flaw != nil:
		p.noteDropped("server", m.flaw)
	case m.method == "" && (m.id.isGiven() || m.result.isGiven()):
		p.noteDropped("server", errors.New("it answers no request"))
	default:
		return m.raw
	}
	return nil
}

// hear takes note of a message, and returns the request that it answers, if any.
func (p *proxy) hear(m message) *request {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heardAt = time.Now()
	if s := p.shelfFor(m.method); s != nil && m.method == s.notice {
		s.events, s.current = s.events+1, nil
	}
	if m.method != "" {
		return nil
	}
	r := p.pending.find(m.id)
	if r == nil || r.isHeld {
		return nil
	}
	p.pending.remove(r)
	return r
}

func (p *proxy) checkReply(r *request, m message) value {
	// With the id that it chose, the client cannot take the reply for that of another request.
	if !bytes.Equal(m.id, r.id) {
		m.raw = m.raw.with("id", r.id)
	}
	switch s := p.shelfFor(r.method); {
	case !m.result.isGiven():
	case s != nil && r.method == s.list:
		return p.checkList(s, r, m)
	case r.isOpening():
		return p.checkInstructions(r, m)
	}
	return m.raw
}

func (p *proxy) checkInstructions(r *request, m message) value {
	result, err := m.result.pick("instructions")
	if err != nil {
		return p.refuse(r.id, internalError, "refused the server's reply: "+err.Error())
	}
	o := p.Standard.objectionToInstructions(result["instructions"])
	if o == "" {
		return m.raw
	}
	p.Log.Note(fmt.Sprintf("withheld the text of the server's instructions: %s", o))
	return m.raw.with("result", m.result.with("instructions", nil))
}
