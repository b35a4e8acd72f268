package live

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/scan/text"
)

// An ExitError says that a started server has ended. It wraps io.EOF.
type ExitError struct {
	// Code is -1 after a signal, or if the server has only closed its pipes.
	Code int
	// how is as in "exit status 3", and log is the masked end of its stderr.
	how, log string
}

func (e *ExitError) Error() string {
	if e.log == "" {
		return fmt.Sprintf("the server ended (%s)", e.how)
	}
	return fmt.Sprintf("the server ended (%s), and its log ends: %s", e.how, e.log)
}

func (e *ExitError) Unwrap() error { return io.EOF }

// A stdioConn speaks to a process, one message a line.
type stdioConn struct {
	inbox
	server  Server
	process *process.Server
	sending sync.Mutex
	// log passes on what the server logs, and tail keeps the end of that.
	log  io.Writer
	tail *process.Tail
}

func start(server Server, options Options) (_ transport, err error) {
	c := &stdioConn{inbox: newInbox(context.Background()), server: server, tail: &process.Tail{Most: 4 << 10}}
	c.log = io.MultiWriter(c.tail, cmp.Or(options.Stderr, io.Discard))
	env := environment(server, options.Getenv)
	cmd := exec.Command(lookPath(server.Argv[0], env), server.Argv[1:]...)
	cmd.Env, cmd.Dir, cmd.Stderr, cmd.ExtraFiles = env, server.Dir, c.log, options.Files
	if c.process, err = process.Start(cmd); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrStart, err)
	}
	go func() { c.end(c.read()) }()
	return c, nil
}

// exitError explains a pipe that has closed.
func (c *stdioConn) exitError() error {
	e := &ExitError{Code: -1, how: "it closed its pipes"}
	if state := c.process.Exit(); state != nil {
		e.Code, e.how = state.ExitCode(), state.String()
	}
	log, _ := c.tail.Text()
	e.log = c.server.quote(log)
	return e
}

// read returns why the server's output has ended.
func (c *stdioConn) read() error {
	lines := bufio.NewScanner(c.process)
	lines.Buffer(make([]byte, 64<<10), longestMessage)
	for lines.Scan() {
		switch line := jsonrpc.Trim(lines.Bytes()); {
		case len(line) == 0:
		case isMessage(line):
			c.putAll(line)
		default:
			_, _ = io.WriteString(c.log, string(line)+"\n")
			c.put(arrival{raw: bytes.Clone(line), isBanner: true})
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errLongMessage
	}
	return c.exitError()
}

var opensObject = text.Lazy(`^(\[\s*)?\{`)

// isMessage tells a message, even a broken one, from a banner or a line of a JSON log.
func isMessage(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("{")) || opensObject().Match(line)) && bytes.Contains(line, []byte(`"jsonrpc"`))
}

// Send gives up on a server that has stopped reading by closing its input, since
// half a line cannot be taken back.
func (c *stdioConn) Send(ctx context.Context, message []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { c.process.Stdin.Close() })()
	c.sending.Lock()
	defer c.sending.Unlock()
	_, err := c.process.Stdin.Write(append(oneLine(message), '\n'))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return c.exitError()
}

func (c *stdioConn) Close() error {
	c.end(errClosed)
	c.process.Stop()
	return nil
}
