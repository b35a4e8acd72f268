// Package process starts other programs apart from this one, and stops all that they start.
package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	// grace is how long a server gets for each step of its stopping.
	grace = time.Second
	// drain is how long its output is awaited once it has ended. A child that
	// has left its process group may hold the pipe open for ever.
	drain = 250 * time.Millisecond
)

// A Server is a process that is spoken to through its pipes, and that cannot be trusted to end.
type Server struct {
	Stdin    io.WriteCloser
	stdout   *os.File
	cmd      *exec.Cmd
	exited   chan struct{}
	stopping sync.Once
}

// Start starts cmd detached. The caller must stop it.
func Start(cmd *exec.Cmd) (*Server, error) {
	// The pipe is our own, since Wait would close exec's before it had been read.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	Widen(theirs)
	cmd.Stdout, cmd.WaitDelay, cmd.SysProcAttr = theirs, drain, Detached()
	p := &Server{cmd: cmd, stdout: stdout, exited: make(chan struct{})}
	if p.Stdin, err = cmd.StdinPipe(); err == nil {
		started := make(chan error)
		go p.run(started)
		err = <-started
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	return p, nil
}

func (p *Server) run(started chan<- error) {
	// Linux sends the parent's death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := startWatched(p.cmd)
	started <- err
	if err != nil {
		return
	}
	_ = p.cmd.Wait()
	_ = SignalGroup(p.cmd.Process, syscall.SIGKILL)
	close(p.exited)
	_ = p.stdout.SetReadDeadline(time.Now().Add(drain))
}

// Read gives the standard output.
func (p *Server) Read(b []byte) (int, error) {
	select {
	case <-p.exited:
		_ = p.stdout.SetReadDeadline(time.Now().Add(drain))
	default:
	}
	n, err := p.stdout.Read(b)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return n, err
}

func (p *Server) exitsWithin(wait time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(wait):
		return false
	}
}

// Exit waits a moment for the server to end, and is nil if it has not.
func (p *Server) Exit() *os.ProcessState {
	if !p.exitsWithin(grace) {
		return nil
	}
	return p.cmd.ProcessState
}

// Stop asks the server to end, then tells it to, then kills it. It fits within
// the two seconds that an interrupted command is given.
func (p *Server) Stop() {
	p.stopping.Do(func() {
		children := descendants(p.cmd.Process)
		p.Stdin.Close()
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			if !p.exitsWithin(grace * 3 / 4) {
				_ = SignalGroup(p.cmd.Process, signal)
			}
		}
		for _, child := range children {
			_ = child.Kill()
			_ = child.Release()
		}
		p.exitsWithin(grace)
		p.stdout.Close()
		unwatch(p.cmd)
	})
}
