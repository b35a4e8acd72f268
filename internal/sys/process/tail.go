package process

import (
	"bytes"
	"sync"
	"unicode"
)

// A Tail keeps the end of what a process writes, which may have no end. It is safe for concurrent use.
type Tail struct {
	// Most is in bytes.
	Most int

	mu      sync.Mutex
	kept    []byte
	written int
}

func (t *Tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept, t.written = append(t.kept, b...), t.written+len(b)
	t.kept = t.kept[max(len(t.kept)-t.Most, 0):]
	return len(b), nil
}

// Text leaves out a word that was cut: its end could be a secret's, and would not be known for one.
func (t *Tail) Text() (text string, isWhole bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.written <= t.Most {
		return string(t.kept), true
	}
	return string(bytes.TrimLeftFunc(t.kept, func(r rune) bool { return !unicode.IsSpace(r) })), false
}
