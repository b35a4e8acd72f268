package reach

import (
	"context"
	"net"
	"net/http"
)

// Transport checks each request, and so each redirect, and connects to the addresses that it checked.
func (l *Limit) Transport() http.RoundTripper {
	if l == nil {
		return http.DefaultTransport
	}
	return transport{l}
}

type transport struct{ limit *Limit }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	checked, err := t.limit.Check(request.Context(), request.URL)
	if err != nil {
		return nil, err
	}
	dial := func(ctx context.Context, network, address string) (conn net.Conn, err error) {
		if checked == nil || address != HostAndPort(request.URL) { // the second is the user's proxy
			return new(net.Dialer).DialContext(ctx, network, address)
		}
		_, port, _ := net.SplitHostPort(address)
		for _, to := range checked {
			if conn, err = new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(to.Unmap().String(), port)); err == nil {
				break
			}
		}
		return conn, err
	}
	return (&http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: dial, DisableKeepAlives: true}).RoundTrip(request)
}
