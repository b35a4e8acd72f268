package cli

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A progress is a bar on the last line of a terminal. Anywhere else it writes nothing.
type progress struct {
	w           io.Writer
	done, total int
	// drawn is when it was last drawn, and zero while it is not showing.
	drawn time.Time
}

func newProgress(w io.Writer, total int) *progress {
	if _, ok := terminalWidth(w); !ok {
		w = io.Discard
	}
	p := &progress{w: w, total: total}
	p.draw()
	return p
}

func (p *progress) advance() {
	p.done++
	p.draw()
}

func (p *progress) draw() {
	const cells, interval = 24, 100 * time.Millisecond
	if time.Since(p.drawn) < interval || p.total == 0 {
		return
	}
	filled := cells * p.done / p.total
	fmt.Fprintf(p.w, "\r%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), p.done, p.total)
	p.drawn = time.Now()
}

func (p *progress) erase() {
	if p != nil && !p.drawn.IsZero() {
		fmt.Fprint(p.w, "\r\x1b[K")
		p.drawn = time.Time{}
	}
}
