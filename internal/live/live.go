// Package live speaks to a running MCP server, over stdio, Streamable HTTP or
// the SSE transport of 2024. Messages stay raw JSON, since typed clients drop
// the fields that they do not know. The server is an adversary: all that it
// sends is bounded, and what was started is always stopped.
//
// From its 2026-07-28 revision a client opens with server/discover, and before it with
// initialize. A server can show other tools in each, so a probe and a pin try both. A message
// with a repeated key is refused, since clients differ on which one counts. Redirects are
// followed only within the origin.
package live

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// DefaultTimeout holds where Options names none.
const DefaultTimeout = 20 * time.Second

// The ways in which asking a server fails, besides an [ExitError] or a [jsonrpc.Error] of its own.
var (
	ErrStart        = errors.New("the server cannot be started")
	ErrUnreachable  = errors.New("the server cannot be reached")
	ErrTimeout      = errors.New("the server gave no answer in time")
	ErrUnauthorized = errors.New("the server asks for credentials")
	ErrProtocol     = errors.New("the server breaks the protocol")
	ErrLimit        = errors.New("the server sends too much")
)

// A Server is a command to start, or else a URL.
type Server struct {
	// Env holds the NAME=VALUE pairs that its config names.
	Argv, Env []string
	Dir       string
	URL       string
	Header    http.Header
}

// Options say how to speak to a server.
type Options struct {
	// Timeout bounds the whole of List, the server's start included.
	Timeout time.Duration
	// Getenv is the source of a started server's minimal environment.
	Getenv func(string) string
	// Version is vetgate's own.
	Version string
	// Stderr, if set, gets a started server's log and its banners, unescaped.
	// It must be safe for concurrent use, and never fail.
	Stderr io.Writer
	// Files are open in a started server, after its standard three.
	Files []*os.File
	// Legacy makes List try initialize before server/discover.
	Legacy bool

	// patience is how long the first of those may be met with silence before the other is sent as well.
	patience time.Duration
	// capabilities are what the client declares, if any.
	capabilities string
}

// A Conn carries JSON-RPC messages, and adds none of its own but for errors.
type Conn interface {
	// Send is safe for concurrent use, and does not wait for a reply. A request
	// that fails over HTTP is answered with an error for its id.
	Send(ctx context.Context, message []byte) error
	// Receive returns the next message, on one line, which may yet
	// have a flaw. A batch arrives one message at a time. Once the server has ended,
	// or Close was called, the error wraps io.EOF.
	Receive(ctx context.Context) ([]byte, error)
	// Close ends the session, or stops the server and its children.
	Close() error
}

// Connect starts a server, or prepares to call one. The connection lasts until
// Close, whatever becomes of ctx.
func Connect(ctx context.Context, server Server, options Options) (Conn, error) {
	return connect(ctx, server, options)
}

// A transport is a Conn that also tells what Receive leaves out.
type transport interface {
	Conn
	next(ctx context.Context) (arrival, error)
}

func connect(ctx context.Context, server Server, options Options) (transport, error) {
	if len(server.Argv) > 0 {
		return start(server, options)
	}
	return dial(ctx, server, options)
}

// Secrets are the credentials that the server is handed.
func (s Server) Secrets() secret.Known { return secret.InLaunch(s.Argv, s.URL, s.Env, s.Header) }

// quote makes the server's own words fit for an error: one short line, with no
// secret, and none of the values that it was given.
func (s Server) quote(words string) string {
	const longest = 400
	given := s.Secrets()
	for _, pair := range s.Env {
		_, value, _ := strings.Cut(pair, "=")
		given = append(given, value)
	}
	words = text.Squeeze(secret.Values(given...).MaskPart(words, 0, min(len(words), 16*longest)))
	if len(words) > longest {
		words = words[:longest/2] + " … " + words[len(words)-longest/2:]
	}
	return strings.ToValidUTF8(words, "")
}
