// Package httpapi is the HTTP API and its page. Each request runs the command line in
// a child process. A client can name no local path, and have nothing run or probed.
package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/vetgate/vetgate/internal/worker"
)

const (
	mostConnections = 1024
	largestHeaders  = 32 << 10
	headerTimeout   = 10 * time.Second
	// uploadsHeld is how many bodies of the largest size there is room for at once.
	uploadsHeld = 8
)

// Config is all that a server is told.
type Config struct {
	// Addr is HOST:PORT. Off loopback it needs a Token.
	Addr string
	// Token, if set, is asked of every request that starts work.
	Token string
	// Hosts are the names, besides loopback's own, by which a loopback server may be called.
	Hosts []string
	// MaxUpload is in bytes.
	MaxUpload int64
	// Queue is the most requests that wait for a worker.
	Queue int
	// ClientTimeout is how long a client has to send its request, and to take the reply.
	ClientTimeout time.Duration

	Runner  *worker.Runner
	Version string
	// Log takes the faults that are the server's own.
	Log *log.Logger
}

// A Server is listening from the moment that it exists.
type Server struct {
	Config
	listener   net.Listener
	isLoopback bool
	// places has one for each request that runs or waits. A client takes a place
	// only once its body is in, so a slow one keeps nobody out.
	places chan struct{}
	room   room
	// handling is held for reading by each request.
	handling sync.RWMutex
}

// Listen opens nothing beyond loopback unless there is a token.
func Listen(config Config) (*Server, error) {
	addr, err := net.ResolveTCPAddr("tcp", config.Addr)
	if err != nil {
		return nil, fmt.Errorf("--addr takes HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	if !addr.IP.IsLoopback() && config.Token == "" {
		return nil, fmt.Errorf("%q is not a loopback address, so it needs a token; set VETGATE_TOKEN or pass --token-file", config.Addr)
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return &Server{
		Config: config, listener: netutil.LimitListener(listener, mostConnections), isLoopback: addr.IP.IsLoopback(),
		places: make(chan struct{}, config.Runner.Workers+config.Queue),
		room:   room{size: uploadsHeld * max(config.MaxUpload, largestJSON)},
	}, nil
}

// URL has the port that is in use.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

// Serve answers requests until ctx ends. It then takes no more, and finishes those
// under way, unless the context that it gets from patience ends first.
func (s *Server) Serve(ctx context.Context, patience func(context.Context) (context.Context, context.CancelFunc)) error {
	server := &http.Server{
		Handler: s, ErrorLog: s.Log, MaxHeaderBytes: largestHeaders,
		ReadHeaderTimeout: min(headerTimeout, s.ClientTimeout), ReadTimeout: s.ClientTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, stop := patience(context.WithoutCancel(ctx))
	defer stop()
	s.Log.Print("stopping once the requests under way are answered")
	if err := server.Shutdown(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	err := server.Close()
	s.handling.Lock() // each request has now stopped its process and removed its upload
	defer s.handling.Unlock()
	return err
}
