package guard

import (
	"io"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/secret"
)

// A Log carries the guard's notes and the server's own log, escaped and with secrets masked.
type Log struct {
	To io.Writer
	mu sync.Mutex
}

// Note writes one line of the guard's own.
func (l *Log) Note(note string) { l.put("vetgate guard: " + harmless(note) + "\n") }

// Write passes on what the server logs, line ends and all.
func (l *Log) Write(output []byte) (int, error) {
	lines := strings.Split(string(output), "\n")
	for i, line := range lines {
		lines[i] = harmless(strings.TrimSuffix(line, "\r"))
	}
	l.put(strings.Join(lines, "\n"))
	return len(output), nil
}

func harmless(line string) string { return reporters.Escape(secret.Mask(line)) }

// put ignores errors: a log that nobody reads is no reason to stop.
func (l *Log) put(s string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.To, s)
}
