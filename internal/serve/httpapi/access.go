package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// checkCaller keeps out the pages of other sites, which a user's browser would
// otherwise let post here, or call here by a name that they have pointed at loopback.
func (s *Server) checkCaller(r *http.Request) error {
	name := (&url.URL{Host: r.Host}).Hostname()
	isName := func(own string) bool { return strings.EqualFold(name, own) }
	if s.isLoopback && !net.ParseIP(name).IsLoopback() && !isName("localhost") && !slices.ContainsFunc(s.Hosts, isName) {
		return problemf(http.StatusForbidden, "the Host header does not name this server; use localhost, or start it with --allow-host")
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return problemf(http.StatusForbidden, "the Origin header names another site, and only this server's own page may call it")
		}
	}
	return nil
}

// checkToken compares hashes, so that its time does not tell even the token's length.
func (s *Server) checkToken(r *http.Request) error {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	if s.Token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return nil
	}
	return problemf(http.StatusUnauthorized, "the token is missing or wrong; send it as Authorization: Bearer TOKEN")
}
