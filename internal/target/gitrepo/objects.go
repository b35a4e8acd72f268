package gitrepo

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"sync"
)

// streamAbove is the size from which a blob gets a process of its own, so that
// reading its start neither loads the rest nor holds up other readers.
const streamAbove = 1 << 20

// An objectStore reads blobs through one long-lived git cat-file.
type objectStore struct {
	git git
	// life ends at close, and with it every process of the store.
	life context.Context
	end  context.CancelFunc

	mu       sync.Mutex
	batch    *exec.Cmd
	requests io.Writer
	replies  *bufio.Reader
	// broken is sticky, since after one bad reply the next would be misread.
	broken error
}

// openObjectStore returns a store to close, even with an error.
func openObjectStore(ctx context.Context, g git) (*objectStore, error) {
	s := &objectStore{git: g}
	s.life, s.end = context.WithCancel(context.WithoutCancel(ctx))
	s.batch = g.command(s.life, "cat-file", "--batch")
	requests, err1 := s.batch.StdinPipe()
	replies, err2 := s.batch.StdoutPipe()
	s.requests, s.replies = requests, bufio.NewReaderSize(replies, 64<<10)
	if err := cmp.Or(err1, err2); err != nil {
		return s, err
	}
	return s, s.batch.Start()
}

func (s *objectStore) close() {
	s.end()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.broken = fs.ErrClosed
	_ = s.batch.Wait() // It was killed.
}

// read returns the whole content of a small blob.
func (s *objectStore) read(n *node) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.broken != nil {
		return nil, s.broken
	}
	content, err := s.request(n)
	if err != nil {
		// Not wrapped, lest a reader take git's end for the file's.
		s.broken = fmt.Errorf("git cat-file: %s", err.Error())
	}
	return content, s.broken
}

func (s *objectStore) request(n *node) ([]byte, error) {
	if _, err := io.WriteString(s.requests, n.id+"\n"); err != nil {
		return nil, err
	}
	header, err := s.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	if header != fmt.Sprintf("%s blob %d\n", n.id, n.size) {
		return nil, fmt.Errorf("unexpected reply %q", header)
	}
	content := make([]byte, n.size+1) // A newline follows.
	_, err = io.ReadFull(s.replies, content)
	return content[:n.size], err
}

// open returns the content of a blob of any size.
func (s *objectStore) open(n *node) (io.ReadCloser, error) {
	if n.size <= streamAbove {
		content, err := s.read(n)
		return io.NopCloser(bytes.NewReader(content)), err
	}
	r, w := io.Pipe()
	stop := context.AfterFunc(s.life, func() { w.CloseWithError(fs.ErrClosed) })
	go func() {
		defer stop()
		w.CloseWithError(s.git.stream(s.life, func(content io.Reader) error {
			_, err := io.Copy(w, content)
			return err
		}, "cat-file", "blob", n.id))
	}()
	return r, nil
}
