package guard

import (
	"cmp"
	"fmt"
	"time"

	"github.com/vetgate/vetgate/internal/vet/modelview"
)

// The usual time limits.
const (
	// longestAnswer is for the handshake and for lists, and allows for a launcher's download.
	longestAnswer = time.Minute
	// longestSilence is for any other request, since a tool may rightly work for long.
	longestSilence = 30 * time.Minute
	// longestParting is for the replies in flight once the client's input has ended.
	longestParting = 10 * time.Second
)

// watch ends the conversation if the server hangs, and returns once it is over.
func (p *proxy) watch() {
	const checksWithinALimit = 10
	ticks := time.NewTicker(min(max(cmp.Or(p.Timeout, longestParting)/checksWithinALimit, time.Millisecond), time.Second))
	defer ticks.Stop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-ticks.C:
			if err := p.overdue(); err != nil {
				p.stop(&ServerError{err})
			}
		}
	}
}

func (p *proxy) overdue() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.pending {
		if !r.isAwaited() || r.isHeld {
			continue
		}
		waited, limit := min(time.Since(r.since), time.Since(p.heardAt)), cmp.Or(p.Timeout, longestSilence)
		if s := p.shelfFor(r.method); r.isOpening() || s != nil && r.method == s.list {
			waited, limit = time.Since(r.since), cmp.Or(p.Timeout, longestAnswer)
		}
		if parting := cmp.Or(p.Timeout, longestParting); !p.partedAt.IsZero() && time.Since(p.partedAt) > parting {
			waited, limit = time.Since(p.partedAt), parting
		}
		if waited > limit {
			return fmt.Errorf("the server did not answer %s within %s; --timeout sets the limit", modelview.Name(r.method), limit)
		}
	}
	return nil
}
