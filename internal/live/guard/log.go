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
	// secrets are those that the server was handed.
	secrets secret.Known

	mu sync.Mutex
	// unfinished is held back until its line ends, since half a secret does not look like one.
	unfinished string
}

// Note writes one line of the guard's own.
func (l *Log) Note(note string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.put("vetgate guard: " + reporters.Escape(l.secrets.Mask(note)))
}

// Write passes on what the server logs, a line at a time.
func (l *Log) Write(output []byte) (int, error) {
	const longestLine = 64 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unfinished += string(output)
	if end := strings.LastIndexByte(l.unfinished, '\n'); end >= 0 {
		l.pass(end + 1)
	}
	if len(l.unfinished) > longestLine {
		l.pass(len(l.unfinished))
	}
	return len(output), nil
}

// flush passes on a last line that has no end.
func (l *Log) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pass(len(l.unfinished))
}

func (l *Log) pass(length int) {
	for line := range strings.Lines(l.secrets.Mask(l.unfinished[:length])) {
		l.put(reporters.Escape(strings.TrimRight(line, "\r\n")))
	}
	l.unfinished = l.unfinished[length:]
}

// put ignores errors: a log that nobody reads is no reason to stop.
func (l *Log) put(line string) { _, _ = io.WriteString(l.To, line+"\n") }
