package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"strings"
	"syscall"
	"time"

	"github.com/vetgate/vetgate/internal/sys/reach"
)

var errDenied = errors.New("egress denied")

// A filter is an HTTP proxy that connects only to the listed hosts.
type filter struct {
	Rules
	plain httputil.ReverseProxy
	// connect is how a dialer is used, which a test can replace.
	connect func(d *net.Dialer, ctx context.Context, network, address string) (net.Conn, error)
}

func newFilter(rules Rules) *filter {
	f := &filter{Rules: rules, connect: (*net.Dialer).DialContext}
	f.plain = httputil.ReverseProxy{
		// net/http has already put the URL's host, which is the one judged, in place of the Host header.
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     &http.Transport{DialContext: f.dial, DisableCompression: true, MaxIdleConns: 16, IdleConnTimeout: time.Minute},
		FlushInterval: -1,
		ErrorHandler:  func(w http.ResponseWriter, _ *http.Request, err error) { f.fail(w, err) },
		ErrorLog:      quiet(),
	}
	return f
}

// quiet keeps net/http from writing what a server sent to the terminal.
func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

func (f *filter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		f.tunnel(w, r)
	} else {
		f.plain.ServeHTTP(w, r)
	}
}

func (f *filter) tunnel(w http.ResponseWriter, r *http.Request) {
	// The request's context ends if the server shuts its half of the connection early.
	outer, err := f.dial(context.WithoutCancel(r.Context()), "tcp", r.URL.Host)
	if err != nil {
		f.fail(w, err)
		return
	}
	defer outer.Close()
	inner, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer inner.Close()
	_, _ = io.WriteString(inner, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(outer, buffered)
		_ = outer.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(inner, outer)
}

func (f *filter) fail(w http.ResponseWriter, err error) {
	status := http.StatusBadGateway
	if errors.Is(err, errDenied) {
		status = http.StatusForbidden
		f.Note(err.Error())
	}
	http.Error(w, "vetgate: "+err.Error(), status)
}

// dial is the one way out. It judges a name before looking it up, since a query carries data too.
func (f *filter) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	// An IPv6 address can have a zone that ends as a listed name does.
	if strings.Contains(host, "%") || !f.Egress.Allows(host) {
		return nil, fmt.Errorf("%w: %.255q is not on the server's list", errDenied, host)
	}
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return f.checkAddress(host, to.Addr().Unmap())
	}}
	return f.connect(&dialer, ctx, network, address)
}

// checkAddress stops whoever runs a listed name's DNS from pointing it at this machine or its network.
func (f *filter) checkAddress(host string, to netip.Addr) error {
	if reach.IsPublic(to) || f.Egress.Allows(to.String()) || to.IsLoopback() && strings.EqualFold(host, "localhost") {
		return nil
	}
	return fmt.Errorf("%w: %q leads to %s, which is not a public address; list that address too, if it is meant", errDenied, host, to)
}
