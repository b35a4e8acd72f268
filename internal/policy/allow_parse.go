package policy

import (
	"fmt"
	"net/netip"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
)

func (r *reader) allowlist(n *yaml.Node) *Allowlist {
	if isNull(n) {
		return nil
	}
	fields := r.fields(n, "allow", "applies_to", "servers", "packages")
	list := &Allowlist{AppliesToAll: r.choice(fields["applies_to"], "applies_to", "servers", "all") == "all"}
	list.limitsServers = fields["packages"] == nil || len(fields) > 1
	for _, section := range []string{"servers", "packages"} {
		for _, p := range r.pairs(fields[section], section) {
			service := r.text(p.key, "a service's name")
			r.once(p.key, fmt.Sprintf("service %q is listed twice, first", service))
			a := r.approval(service, p.value)
			a.IsPlain = section == "packages"
			list.Approvals = append(list.Approvals, a)
		}
	}
	return list
}

var (
	integrityForm = text.Lazy(`^(sha(1|256|384|512)-[A-Za-z0-9+/]+=*|sha(256|384|512):[0-9a-f]+)$`)
	hostForm      = text.Lazy(`^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
)

func (r *reader) approval(service string, n *yaml.Node) Approval {
	what := "service " + service
	fields := r.fields(n, what, "package", "version", "runner", "integrity", "url", "egress")
	a := Approval{
		Service: service, URL: r.address(fields["url"], "url"), Version: r.text(fields["version"], "version"),
		Runner: strings.ToLower(r.text(fields["runner"], "runner")), Integrity: r.text(fields["integrity"], "integrity"),
		Egress: r.egress(fields["egress"]),
	}
	switch {
	case a.URL != "" && (fields["package"] != nil || a.Version != "" || a.Runner != "" || a.Integrity != ""):
		r.failf(n, "%s has a url, and so takes no package, version, runner or integrity", what)
	case a.Egress != nil && len(fields) == 1: // it only limits a server that is already there
	case a.URL == "":
		r.require(n, what, fields, "package", "version")
		r.coordinates(&a, fields["package"], fields["version"])
	}
	if a.Integrity != "" && !integrityForm().MatchString(a.Integrity) {
		r.failf(fields["integrity"], "integrity must be as the registry gives it: sha512-BASE64 or sha256:HEX")
	}
	return a
}

func (r *reader) coordinates(a *Approval, name, version *yaml.Node) {
	if r.err != nil {
		return
	}
	written := r.text(name, "package")
	prefix, rest, _ := strings.Cut(written, ":")
	a.Ecosystem = fact.Ecosystem(strings.ToLower(prefix))
	a.Name = fingerprints.NormalName(a.Ecosystem, rest)
	switch parsed, ok := packages.Parse(a.Ecosystem, rest); {
	case a.Ecosystem != fact.NPM && a.Ecosystem != fact.PyPI && a.Ecosystem != fact.Image && a.Ecosystem != fact.Model:
		r.failf(name, "package %q must start with npm:, pypi:, image: or hf:", written)
	case a.Ecosystem == fact.Model:
	case !ok || parsed.Name != rest:
		r.failf(name, "package %q must be a name alone; the version has a key of its own", written)
	case a.Ecosystem != fact.Image && !packages.Named(a.Ecosystem, rest, a.Version).Pinned:
		r.failf(version, "version %q must be exact, not a range or a tag", a.Version)
	}
}

func (r *reader) egress(n *yaml.Node) *Egress {
	if n == nil {
		return nil
	}
	if isNull(n) {
		r.failf(n, "egress is empty; write [] for no network, or leave the key out for no limit")
	}
	e := new(Egress)
	for _, item := range r.list(n, "egress") {
		host := strings.TrimSuffix(strings.ToLower(r.text(item, "a host")), ".")
		if _, err := netip.ParseAddr(host); err != nil && !hostForm().MatchString(host) {
			r.failf(item, "host %q must be a name, an address or *.NAME, with no scheme, port or path", host)
		}
		e.Hosts = append(e.Hosts, host)
	}
	return e
}
