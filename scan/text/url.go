package text

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// Host returns the lower-case host of a URL, a "user@host:path" or a bare host.
// It is empty where the host is unknown; a partly unknown one opens with "*".
func Host(address string) string {
	scheme, rest, hasScheme := strings.Cut(strings.TrimSpace(address), "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?") {
		rest, hasScheme = strings.TrimSpace(address), false
	}
	if i := strings.IndexAny(rest, "/?#\\ \n"); i >= 0 {
		rest = rest[:i]
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if literal, ok := strings.CutPrefix(rest, "["); ok {
		literal, _, _ = strings.Cut(literal, "]")
		if _, err := netip.ParseAddr(literal); err != nil {
			return ""
		}
		return strings.ToLower(literal)
	}
	host, _, _ := strings.Cut(strings.ToLower(rest), ":")
	// A hole straight after a whole name is the path, or the port.
	host = strings.TrimSuffix(strings.TrimRightFunc(host, fact.IsHole), ".")
	if i := strings.LastIndexFunc(host, fact.IsHole); i >= 0 {
		_, domain, _ := strings.Cut(host[i:], ".")
		if !hasScheme || !isDomain(domain) {
			return ""
		}
		return "*." + domain
	}
	if host == "localhost" || isDomain(host) || IsIP(host) {
		return host
	}
	if hasScheme && !fact.HasHole(rest) {
		return numericHost(host)
	}
	return ""
}

// numericHost returns the usual form of an IPv4 address that is written in hex,
// in octal or in fewer than four parts, as URL parsers allow.
func numericHost(host string) string {
	parts := strings.SplitN(host, ".", 4)
	var address uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i // the last part fills what is left
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return ""
		}
		address = address<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}).String()
}

func isDomain(host string) bool {
	dot := strings.LastIndexByte(host, '.')
	return dot > 0 && len(host)-dot > 2 && host[0] != '.' && host[dot+1] >= 'a' &&
		strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// IsIP reports whether host is a numeric address.
func IsIP(host string) bool {
	if !strings.Contains(host, ":") && strings.TrimRight(host, "0123456789") == host {
		return false // spares nearly every name the cost of an error
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

// IsLocal reports whether host is this machine or its private network.
func IsLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || ip.IsLinkLocalUnicast() || sharedSpace.Contains(ip)
	}
	return InDomain(host, "localhost", "local", "internal")
}

// sharedSpace is not routed on the internet. Private networks such as Tailscale's use it.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

// IsLoopback reports whether host is this machine.
func IsLoopback(host string) bool {
	return host == "localhost" || IsIP(host) && netip.MustParseAddr(host).IsLoopback()
}

// IsLive reports whether somebody could answer at host: it is known, public,
// and not reserved for examples. A name under .invalid counts, so that a fixture is judged as a real target is.
func IsLive(host string) bool {
	return host != "" && !IsLocal(host) && !InDomain(host, "example", "test", "example.com", "example.org", "example.net") && !InDomain(host, standIns...)
}

// standIns are what manuals write for the reader's own domain.
var standIns = []string{"company.com", "mycompany.com", "yourcompany.com", "your-company.com", "yourdomain.com", "your-domain.com", "yourapp.com"}

// InDomain reports whether host is one of the domains, or lies under one.
func InDomain(host string, domains ...string) bool {
	for _, domain := range domains {
		if rest, ok := strings.CutSuffix(host, domain); ok && (rest == "" || rest[len(rest)-1] == '.') {
			return true
		}
	}
	return false
}

// URLs finds the web addresses in running text.
func URLs(s string) []Range {
	var found []Range
	for next := 0; ; {
		i := strings.Index(s[next:], "://")
		if i < 0 {
			return found
		}
		start, end := next+i, len(s)
		for start > next && IsWordByte(s[start-1]) {
			start--
		}
		if length := strings.IndexFunc(s[next+i:], endsURL); length >= 0 {
			end = next + i + length
		}
		found = append(found, Range{start, start + len(strings.TrimRight(s[start:end], ".,;:!?*\\"))})
		next = end
	}
}

func endsURL(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'`<>()|", r) }

// ParseHTTP reads an http or https URL that names a host.
func ParseHTTP(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
