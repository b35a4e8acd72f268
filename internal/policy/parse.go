package policy

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

// version is the newest version of the policy file that this release reads.
const version = 1

// Parse checks the policy in data. An error opens with name and a line.
func Parse(name string, data []byte) (*Policy, error) {
	root, err := document(name, data)
	if err != nil {
		return nil, err
	}
	r := &reader{name: name, lines: map[string]int{}}
	// The version comes first: a newer file's keys are not slips of the pen.
	r.checkVersion(root)
	fields := r.fields(root, "the policy", "version", "rules", "waivers", "rejections", "installers", "text_rules", "query_rules", "allow", "gate", "hook", "guard", "advisor")
	if fields["version"] == nil {
		r.failf(root, "the policy has no version; start it with \"version: %d\"", version)
	}
	p := &Policy{source: data, fingerprints: Stored{}, ownRules: each(r.list(fields["text_rules"], "text_rules"), r.textRule)}
	p.ownRules = append(p.ownRules, each(r.list(fields["query_rules"], "query_rules"), r.queryRule)...)
	for _, rule := range slices.Concat(rules.All(), p.ownRules) {
		r.ruleIDs = append(r.ruleIDs, rule.ID)
	}
	p.grades, p.off = r.grades(fields["rules"])
	p.waivers = each(r.list(fields["waivers"], "waivers"), r.waiver)
	for _, w := range p.waivers {
		if w.fingerprint != "" {
			p.fingerprints.add(w.rule, w.fingerprint)
		}
	}
	p.rejections, p.refusals = r.rejections(fields["rejections"])
	p.installers = each(r.list(fields["installers"], "installers"), r.installer)
	p.allowlist, p.gate = r.allowlist(fields["allow"]), r.gate(fields["gate"])
	p.onReview = r.hook(fields["hook"])
	p.guard, p.advisor = r.guard(fields["guard"]), r.advisor(fields["advisor"])
	if r.err != nil {
		return nil, r.err
	}
	return p, nil
}

func (r *reader) checkVersion(root *yaml.Node) {
	for _, p := range r.pairs(root, "the policy") {
		if p.key.Value != "version" {
			continue
		}
		written := r.text(p.value, "version")
		switch n, err := strconv.Atoi(written); {
		case err != nil || n < 1:
			r.failf(p.value, "version %q is not valid; write \"version: %d\"", written, version)
		case n > version:
			r.failf(p.value, "the policy is version %d, and this vetgate reads version %d; upgrade vetgate", n, version)
		}
	}
}

func (r *reader) grades(n *yaml.Node) (grades map[string]finding.Severity, off map[string]bool) {
	grades, off = map[string]finding.Severity{}, map[string]bool{}
	for _, p := range r.pairs(n, "rules") {
		id := r.ruleID(p.key)
		r.once(p.key, "rule "+id+" is already graded")
		if strings.EqualFold(r.text(p.value, "the grade"), "off") {
			off[id] = true
		} else {
			grades[id] = r.severity(p.value, "off, "+severities)
		}
	}
	return grades, off
}

const severities = "info, low, medium, high, critical"

// severity reads a grade in any case. choices is what a fault lists as valid.
func (r *reader) severity(n *yaml.Node, choices string) finding.Severity {
	var severity finding.Severity
	written := r.text(n, "the grade")
	if severity.UnmarshalText([]byte(strings.ToLower(written))) != nil {
		r.failf(n, "grade %q is not one of %s", written, choices)
	}
	return severity
}

// ruleID reads the ID of a known rule, in any case.
func (r *reader) ruleID(n *yaml.Node) string {
	written := r.text(n, "the rule")
	id := strings.ToUpper(written)
	if id == "" || slices.Contains(r.ruleIDs, id) {
		return id
	}
	if near := nearest(id, r.ruleIDs); near != "" {
		r.failf(n, "unknown rule %q; did you mean %s?", written, near)
	} else {
		r.failf(n, "unknown rule %q; \"vetgate rules\" lists them", written)
	}
	return id
}

func (r *reader) installer(n *yaml.Node) string {
	address := r.text(n, "an installer")
	switch u, err := url.Parse(address); {
	case err == nil && u.User != nil:
		r.failf(n, "an installer's URL must not hold a login")
	case strings.Contains(address, "*"):
		r.failf(n, "installer %q has a wildcard; give the script's exact URL", address)
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(address, " #"):
		r.failf(n, "installer %q must be the https URL of a script", address)
	}
	return address
}
