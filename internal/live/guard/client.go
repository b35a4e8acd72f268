package guard

import (
	"bufio"
	"bytes"
	"fmt"
	"time"
)

// longestLine is the most that the client may send in one message.
const longestLine = 64 << 20

// readClient passes on what the client sends, until it has no more to say.
func (p *proxy) readClient() {
	lines := bufio.NewScanner(p.In)
	lines.Buffer(nil, longestLine)
	for lines.Scan() && p.ctx.Err() == nil {
		p.work(func() {
			p.upstream.Lock()
			defer p.upstream.Unlock()
			for m := range messagesOn(bytes.Clone(lines.Bytes())) {
				p.toServer(p.fromClient(m))
			}
		})
	}
	if err := lines.Err(); err != nil {
		p.stop(fmt.Errorf("reading the client's message, which may have up to %d MiB: %w", longestLine>>20, err))
	}
	p.work(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.partedAt = time.Now()
	})
}

// fromClient returns what the server is to get now of one message.
func (p *proxy) fromClient(m message) value {
	if m.flaw != nil {
		p.noteDropped("client", m.flaw)
		if m.method != "" && m.id.isGiven() {
			p.toClient(errorReply(m.id, invalidRequest, "refused the request: "+m.flaw.Error()))
		}
		return nil
	}
	r, err := p.track(m)
	if err != nil {
		p.toClient(p.refuse(m.id, invalidRequest, "refused the request: "+err.Error()))
		return nil
	}
	if s := p.shelfFor(m.method); s != nil && m.method == s.use {
		return p.admit(s, m, r)
	}
	return m.raw
}

// track records which replies the client waits for. It returns nil unless m is a request.
func (p *proxy) track(m message) (*request, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch m.method {
	case "notifications/cancelled":
		if r := p.pending.find(m.params.get("requestId")); r != nil && r.own == nil {
			r.isAbandoned = true
		}
	case "initialize": // an older server may never answer the newer opening
		for _, r := range p.pending {
			r.isAbandoned = r.isAbandoned || r.method == "server/discover"
		}
	}
	if m.method == "" || !m.id.isGiven() {
		return nil, nil
	}
	r := &request{id: bytes.Clone(m.id), method: m.method, since: time.Now()}
	if s := p.shelfFor(m.method); s != nil {
		if r.isHeld = m.method == s.use; !r.isHeld {
			r.cursor = digestOfCursor(m.params.get("cursor"))
		}
	}
	return r, p.pending.add(r)
}
