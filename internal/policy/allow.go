package policy

import (
	"cmp"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// An Allowlist names what the user has approved.
type Allowlist struct {
	// limitsServers is set if no other server may be installed, and AppliesToAll if no other package may.
	limitsServers, AppliesToAll bool
	Approvals                   []Approval
}

// An Approval is one entry of the allowlist. It has a package or a URL, or
// else approves nothing and only limits the egress of a server that is already there.
type Approval struct {
	Service string
	// IsPlain is set for an entry under "packages", which is no server's.
	IsPlain bool
	// Ecosystem, Name and Version give the package. Name is spelled as its registry does.
	Ecosystem     fact.Ecosystem
	Name, Version string
	// Runner, if set, is the one program that may fetch it.
	Runner string
	// Integrity, if set, is the digest of the one file that is approved.
	Integrity string
	URL       string
	// Egress is nil where the entry has no list, and so sets no limit.
	Egress *Egress
}

// Package gives the ecosystem and the name as the policy writes them, or "" for a URL.
func (a Approval) Package() string {
	if a.Name == "" {
		return ""
	}
	return string(a.Ecosystem) + ":" + a.Name
}

// WithoutAllowlist returns the policy as it would be with none.
func (p *Policy) WithoutAllowlist() *Policy {
	rest := *cmp.Or(p, none)
	rest.allowlist = nil
	return &rest
}

// LimitsServers reports whether a server needs an entry.
func (l *Allowlist) LimitsServers() bool { return l != nil && l.limitsServers }

// Service returns the entry with a name, or nil.
func (l *Allowlist) Service(name string) *Approval {
	return cmp.Or(l.find(func(a *Approval) bool { return a.Service == name })...)
}

// Package returns the entries for a package, whatever their versions.
func (l *Allowlist) Package(ecosystem fact.Ecosystem, name string) []*Approval {
	name = fingerprints.NormalName(ecosystem, name)
	return l.find(func(a *Approval) bool { return a.Name != "" && a.Ecosystem == ecosystem && a.Name == name })
}

// Remote returns the entry for a server's URL, or nil.
func (l *Allowlist) Remote(url string) *Approval {
	return cmp.Or(l.find(func(a *Approval) bool {
		return a.URL != "" && strings.TrimSuffix(a.URL, "/") == strings.TrimSuffix(url, "/")
	})...)
}

func (l *Allowlist) find(matches func(*Approval) bool) (found []*Approval) {
	if l == nil {
		return nil
	}
	for i := range l.Approvals {
		if matches(&l.Approvals[i]) {
			found = append(found, &l.Approvals[i])
		}
	}
	return found
}

// Egress lists the hosts that a server may reach: names, addresses, or
// "*.example.com" for any name below that one. An empty list allows none.
type Egress struct{ Hosts []string }

// Allows reports whether a host, given without a port, may be reached.
func (e *Egress) Allows(host string) bool {
	if e == nil {
		return true
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	for _, allowed := range e.Hosts {
		if ending, isWild := strings.CutPrefix(allowed, "*"); host == allowed || isWild && strings.HasSuffix(host, ending) {
			return true
		}
	}
	return false
}
