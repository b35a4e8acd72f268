package remote

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/scan/text"
)

// HostsVariable lists further hosts that may serve files. They get no token.
const HostsVariable = "VETGATE_REGISTRY_HOSTS"

// An Endpoint is one service: where it is, where it may point, and its credential.
type Endpoint struct {
	Base *url.URL // ends in a slash and has no userinfo
	// others are the origins besides Base's that may be contacted.
	others []string
	// Credential gives the Authorization value for a URL on Base's origin.
	Credential func(*url.URL) string
	// LoginHint says where the user sets a credential.
	LoginHint string
}

// NewEndpoint parses the address that the named setting holds.
func NewEndpoint(setting, address string, getenv func(string) string) (*Endpoint, error) {
	base, ok := text.ParseHTTP(strings.TrimSpace(address))
	if !ok {
		// The value is left out because it may hold a password.
		return nil, fmt.Errorf("%s is not an http or https URL; correct it, and percent-encode any password in it", setting)
	}
	header := ""
	if base.User != nil {
		password, _ := base.User.Password()
		header = BasicAuth(base.User.Username(), password)
	}
	base.User, base.RawQuery, base.Fragment = nil, "", ""
	e := &Endpoint{Base: base.JoinPath("/"), Credential: func(*url.URL) string { return header }}
	if e.Base.Path == "" || e.Base.Path[0] != '/' {
		e.Base.Path = "/"
	}
	for host := range strings.FieldsFuncSeq(getenv(HostsVariable), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !strings.Contains(host, "://") {
			host = "https://" + host
		}
		e.Allow(host)
	}
	return e, nil
}

func (e *Endpoint) String() string { return display(e.Base) }

// Allow lets the endpoint point to another origin, which gets no credential.
func (e *Endpoint) Allow(address string) {
	if u, ok := text.ParseHTTP(strings.TrimSpace(address)); ok {
		e.others = append(e.others, Origin(u))
	}
}

// owns reports whether u is on the registry itself. A move from http to https is; the reverse is not.
func (e *Endpoint) owns(u *url.URL) bool {
	upgraded := url.URL{Scheme: "https", Host: e.Base.Host}
	return Origin(u) == Origin(e.Base) || Origin(u) == Origin(&upgraded)
}

// Check refuses a URL outside the configured hosts, so that a package's record
// cannot aim a request at the user's own network.
func (e *Endpoint) Check(u *url.URL) error {
	if e.owns(u) || slices.Contains(e.others, Origin(u)) {
		return nil
	}
	return Fail(ErrForeignHost, "%s points to %q, which is not a configured registry; if it serves that registry's files, add it to %s",
		e, u.Scheme+"://"+u.Host, HostsVariable)
}

// Authorization returns the header to send to u, if any.
func (e *Endpoint) Authorization(u *url.URL) string {
	if !e.owns(u) {
		return ""
	}
	return e.Credential(u)
}

// At returns the URL of an already escaped path below the registry.
func (e *Endpoint) At(escaped string) *url.URL {
	return e.Base.JoinPath(escaped)
}

// Origin spells a scheme, host and port in one way.
func Origin(u *url.URL) string { return u.Scheme + "://" + strings.ToLower(reach.HostAndPort(u)) }

// display names a host in a message. Some registries put a token in the path or query, so both are left out.
func display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
}

// BasicAuth returns an Authorization value.
func BasicAuth(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// A Service is an API whose address a variable may change.
type Service struct {
	Endpoint func() (*Endpoint, error)
	variable string
}

// Service returns the API at a variable's address, or else the public one. setUp gives it its credential and its hint.
func (c *Client) Service(variable, public string, setUp func(*Endpoint)) Service {
	return Service{sync.OnceValues(func() (*Endpoint, error) {
		e, err := NewEndpoint(variable, cmp.Or(c.Getenv(variable), public), c.Getenv)
		if err == nil {
			setUp(e)
		}
		return e, err
	}), variable}
}

// Source names the service, without any credential.
func (s Service) Source() string {
	if e, err := s.Endpoint(); err == nil {
		return e.String()
	}
	return s.variable
}
