package guard

import (
	"bufio"
	"bytes"
	"fmt"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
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
			for v := range jsonrpc.Split(bytes.Clone(lines.Bytes())) {
				p.toServer(p.fromClient(jsonrpc.Read(v)))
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
func (p *proxy) fromClient(m jsonrpc.Message) jsonrpc.Value {
	if m.Flaw != nil {
		p.noteDropped("client", m.Flaw)
		if m.IsRequest() {
			p.toClient(errorReply(m.ID, jsonrpc.InvalidRequest, "refused the request: "+m.Flaw.Error()))
		}
		return nil
	}
	r, err := p.track(m)
	if err != nil {
		p.toClient(p.refuse(m.ID, jsonrpc.InvalidRequest, "refused the request: "+err.Error()))
		return nil
	}
	if s := p.shelfFor(m.Method); s != nil && m.Method == s.use {
		return p.admit(s, m, r)
	}
	return m.Raw
}

// track records which replies the client waits for. It returns nil unless m is a request.
func (p *proxy) track(m jsonrpc.Message) (*request, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch m.Method {
	case "notifications/cancelled":
		if r := p.pending.find(m.Params.Get("requestId")); r != nil && r.own == nil {
			r.isAbandoned = true
		}
	case "initialize": // an older server may never answer the newer opening
		for _, r := range p.pending {
			r.isAbandoned = r.isAbandoned || r.method == "server/discover"
		}
	}
	if !m.IsRequest() {
		return nil, nil
	}
	r := &request{id: bytes.Clone(m.ID), method: m.Method, since: time.Now()}
	if s := p.shelfFor(m.Method); s != nil {
		if r.isHeld = m.Method == s.use; !r.isHeld {
			r.cursor = digestOfCursor(m.Params.Get("cursor"))
		}
	}
	return r, p.pending.add(r)
}
