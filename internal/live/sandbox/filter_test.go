package sandbox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/policy"
)

// through sends raw requests to a filter, and returns the last reply and the filter's notes.
func through(t *testing.T, hosts []string, requests ...string) (status int, body string, notes chan string) {
	t.Helper()
	notes = make(chan string, 10)
	launch, err := Advise(t.Context(), nil, nil, Rules{Egress: &policy.Egress{Hosts: hosts}, Note: func(note string) { notes <- note }})
	if err != nil {
		t.Fatal(err)
	}
	defer launch.Close()
	_, address, _ := strings.Cut(launch.Env[len(launch.Env)-1], "=http://")
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, strings.Join(requests, "\r\n\r\n")+"\r\n\r\n")
	replies := bufio.NewReader(conn)
	for _, request := range requests {
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			t.Fatal(err)
		}
		if status = reply.StatusCode; status != http.StatusOK || !strings.HasPrefix(request, "CONNECT") {
			text, _ := io.ReadAll(reply.Body)
			reply.Body.Close()
			return status, string(text), notes
		}
	}
	return status, "", notes
}

func TestFilter(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host, r.RequestURI) }))
	defer site.Close()
	_, port, _ := net.SplitHostPort(site.Listener.Addr().String())
	const inTunnel = "\n\nGET /in HTTP/1.1\nHost: site"
	for _, c := range []struct{ name, hosts, requests, want string }{
		{"a listed address", "127.0.0.1", "GET http://127.0.0.1:PORT/a?b;c HTTP/1.1\nHost: x", "127.0.0.1:PORT/a?b;c"},
		{"a listed name", "localhost", "GET http://localhost:PORT/ HTTP/1.1\nHost: x", "localhost:PORT/"},
		{"a tunnel", "127.0.0.1", "CONNECT 127.0.0.1:PORT HTTP/1.1\nHost: x" + inTunnel, "site/in"},
		{"an empty list", "", "GET http://127.0.0.1:PORT/ HTTP/1.1\nHost: x", ""},
		{"a tunnel to another host", "api.example", "CONNECT 127.0.0.1:PORT HTTP/1.1\nHost: api.example" + inTunnel, ""},
		{"a listed name in the header", "api.example", "GET http://127.0.0.1:PORT/ HTTP/1.1\nHost: api.example", ""},
		{"a listed name as the user", "api.example", "GET http://api.example@127.0.0.1:PORT/ HTTP/1.1\nHost: x", ""},
		{"a listed name as the zone", "*.api.example 127.0.0.1", "GET http://[::ffff:127.0.0.1%25.api.example]:PORT/ HTTP/1.1\nHost: x", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			expand := strings.NewReplacer("PORT", port, "\n", "\r\n").Replace
			status, body, notes := through(t, strings.Fields(c.hosts), strings.Split(expand(c.requests), "\r\n\r\n")...)
			if c.want == "" && (status != http.StatusForbidden || len(notes) != 1) || c.want != "" && (body != expand(c.want) || len(notes) != 0) {
				t.Errorf("status %d, body %q, %d notes", status, body, len(notes))
			}
		})
	}
}

func TestAListedNameMustLeadToAPublicAddress(t *testing.T) {
	f := newFilter(Rules{Egress: &policy.Egress{Hosts: []string{"api.example", "10.0.0.7"}}})
	for address, want := range map[string]bool{
		"203.0.113.5": true, "2001:db8::1": true, "10.0.0.7": true,
		"10.0.0.8": false, "127.0.0.1": false, "::1": false, "0.0.0.0": false, "169.254.1.1": false, "100.64.0.1": false, "fd00::1": false,
		"0.0.0.1": false, "64:ff9b::a00:8": false, "64:ff9b:1::a00:8": false, "64:ff9b::cb00:7105": true,
	} {
		if err := f.checkAddress("api.example", netip.MustParseAddr(address)); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}

// FuzzFilter holds that no spelling of a request gets as far as a connection to a host that is not listed.
func FuzzFilter(f *testing.F) {
	f.Add("CONNECT api.example:443 HTTP/1.1\r\nHost: other.invalid\r\n\r\n")
	f.Add("GET http://api.example@other.invalid/ HTTP/1.1\r\nHost: api.example\r\n\r\n")
	f.Add("GET http://[::1%25.maps.example]:80/ HTTP/1.0\r\n\r\n")
	f.Add("POST http://A.maps.example./ HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\na")
	listed := regexp.MustCompile(`^(api|[^%]*\.maps)\.example\.?$`)
	f.Fuzz(func(t *testing.T, raw string) {
		request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(raw)))
		if err != nil {
			return
		}
		filter := newFilter(Rules{Egress: &policy.Egress{Hosts: []string{"api.example", "*.maps.example"}}, Note: func(string) {}})
		filter.connect = func(_ *net.Dialer, _ context.Context, _, address string) (net.Conn, error) {
			if host, _, _ := net.SplitHostPort(address); !listed.MatchString(strings.ToLower(host)) {
				t.Errorf("%q leads to %q", raw, address)
			}
			return nil, net.ErrClosed
		}
		filter.ServeHTTP(httptest.NewRecorder(), request)
	})
}
