// Package reach keeps an address that a stranger wrote from leading to this machine or its network.
package reach

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// A Limit admits HTTPS to public addresses, and the hosts that the user has allowed. A nil Limit admits everything.
type Limit struct {
	// Allowed are HOST, for any of its ports, or HOST:PORT.
	Allowed []string
	// Only admits nothing else.
	Only bool
	// lookup stands in for DNS in tests.
	lookup func(host string) []netip.Addr
}

// forges are hosts whose names and redirects no stranger controls.
var forges = []string{"github.com", "gitlab.com", "bitbucket.org", "codeberg.org"}

// IsForge reports whether host is one of the large public homes of git repositories.
func IsForge(host string) bool { return slices.Contains(forges, strings.ToLower(host)) }

var usualPorts = map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418"}

// UsualPort is the port that a scheme implies, or "".
func UsualPort(scheme string) string { return usualPorts[scheme] }

// HostAndPort spells where a URL leads, as an entry of Allowed.
func HostAndPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPorts[u.Scheme]))
}

// CheckHost says what is wrong with an entry for Allowed.
func CheckHost(entry string) error {
	if u, err := url.Parse("//" + entry); err != nil || entry == "" || u.Host != entry || strings.Contains(entry, "*") {
		return fmt.Errorf("%q is not a host; write one such as git.example.com or 127.0.0.1:8080", entry)
	}
	return nil
}

// Allows reports whether the user has allowed the host of u.
func (l *Limit) Allows(u *url.URL) bool {
	return l == nil || usualPorts[u.Scheme] != "" && slices.ContainsFunc(l.Allowed, func(entry string) bool {
		return strings.EqualFold(strings.Trim(entry, "[]"), u.Hostname()) || strings.EqualFold(entry, HostAndPort(u))
	})
}

// Check refuses a URL beyond the limit. If it returns addresses, only those may be
// connected to, since the name's next answer could be another.
func (l *Limit) Check(ctx context.Context, u *url.URL) ([]netip.Addr, error) {
	refuse := func(why string) ([]netip.Addr, error) {
		return nil, fmt.Errorf("%s; if you trust that host, add --allow-host %s", why, u.Host)
	}
	host := u.Hostname()
	switch {
	case l.Allows(u):
		return nil, nil
	case usualPorts[u.Scheme] == "" || host == "":
		return nil, fmt.Errorf("a %s: address is not followed", u.Scheme)
	case l.Only:
		return nil, fmt.Errorf("%q is not a host that this server may contact", u.Host)
	case u.Scheme != "https":
		return refuse("it is not reached over https")
	case u.User != nil:
		return refuse("its address holds a login")
	case IsForge(host) && u.Port() == "":
		return nil, nil
	}
	addresses := l.resolve(ctx, host)
	if len(addresses) == 0 {
		return refuse("its host has no address")
	}
	if slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !IsPublic(a) }) {
		return refuse("its host is on this machine or a private network")
	}
	return addresses, nil
}

func (l *Limit) resolve(ctx context.Context, host string) []netip.Addr {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}
	}
	// Other programs read 0x7f.1 as a number, and map other scripts' letters to these.
	host = strings.ToLower(host)
	if last := host[strings.LastIndexByte(host, '.')+1:]; last < "a" || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return nil
	}
	if l.lookup != nil {
		return l.lookup(host)
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	return addresses
}

// inside are the ranges, besides the private ones, that lead into the user's own network.
var inside = []netip.Prefix{netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("64:ff9b:1::/48")}

// IsPublic reports whether an address lies beyond this machine and its network.
func IsPublic(a netip.Addr) bool {
	if netip.MustParsePrefix("64:ff9b::/96").Contains(a) { // NAT64
		a = netip.AddrFrom4([4]byte(a.AsSlice()[12:]))
	}
	a = a.Unmap()
	return a.IsGlobalUnicast() && !a.IsPrivate() && a.Zone() == "" && !slices.ContainsFunc(inside, func(p netip.Prefix) bool { return p.Contains(a) })
}
