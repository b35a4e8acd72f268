// Package sandbox holds a server to the hosts that its approval lists. A filter
// lets only those through, and the server is left with no other way out.
package sandbox

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"golang.org/x/net/netutil"

	"github.com/vetgate/vetgate/internal/policy"
)

// Command is the hidden vetgate command that runs inside the sandbox, and calls [Enter].
const Command = "guard-inside"

// ErrUnenforceable means that this machine cannot take the network away from a server.
var ErrUnenforceable = errors.New("its egress list cannot be enforced")

// Rules say what a server may do.
type Rules struct {
	Egress *policy.Egress
	// ReadOnly are files that the server must not write to, as they hold its own limits.
	ReadOnly []string
	// Note is told of each connection that is refused.
	Note func(string)
}

// A Launch is how to start a server behind a filter.
type Launch struct {
	// Env has NAME=VALUE pairs, of which the last for a name counts.
	Argv, Env []string
	// Files must be open in the command, after its standard three.
	Files []*os.File
	// Close stops the filter.
	Close func()
}

// Advise starts a filter. Only proxy variables lead the server to it, and the server is free to ignore them.
func Advise(ctx context.Context, argv, env []string, rules Rules) (Launch, error) {
	port, err := listenOnLoopback()
	if err != nil {
		return Launch{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	go serve(ctx, port, rules)
	return Launch{Argv: argv, Env: slices.Concat(env, proxyVariables(port.Addr())), Close: cancel}, nil
}

func listenOnLoopback() (*net.TCPListener, error) {
	return net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
}

func serve(ctx context.Context, port net.Listener, rules Rules) {
	server := http.Server{
		Handler: newFilter(rules), ReadHeaderTimeout: time.Minute, ErrorLog: quiet(),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	_ = server.Serve(netutil.LimitListener(port, mostConnections))
}

// mostConnections keeps a server from using up the guard's memory and descriptors.
const mostConnections = 256

// proxyVariables gives each variable in both cases, since programs differ in which they read.
func proxyVariables(filter net.Addr) []string {
	variables := []string{"NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1"}
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"} {
		variables = append(variables, name+"=http://"+filter.String())
	}
	return variables
}
