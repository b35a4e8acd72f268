package policy

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A waiver accepts a rule's findings. Each of target, path and fingerprint
// narrows it, unless empty.
type waiver struct {
	finding.Waiver
	rule, target, path, fingerprint string
	// origin is that of target.
	origin origin
	// place is where the policy has it, as FILE:LINE.
	place string
}

var fingerprintShape = text.Lazy(`^[0-9a-f]{24}$`)

func (r *reader) waiver(n *yaml.Node) waiver {
	fields := r.fields(n, "a waiver", "rule", "target", "path", "fingerprint", "reason", "expires")
	r.require(n, "a waiver", fields, "rule", "reason")
	w := waiver{
		rule:        r.ruleID(fields["rule"]),
		target:      r.glob(fields["target"], "target"),
		path:        r.pathGlob(fields["path"]),
		fingerprint: strings.ToLower(r.text(fields["fingerprint"], "fingerprint")),
		Waiver:      finding.Waiver{Reason: r.sentence(fields["reason"], "reason"), Expires: r.text(fields["expires"], "expires")},
		place:       r.place(n),
	}
	w.origin = originOf(w.target)
	if w.rule == rules.Rejected {
		r.failf(fields["rule"], "a rejection cannot be waived; remove its entry under rejections")
	}
	if w.fingerprint != "" && !fingerprintShape().MatchString(w.fingerprint) {
		r.failf(fields["fingerprint"], "fingerprint %q is not 24 hex digits; copy it from a --format json report", w.fingerprint)
	}
	if _, err := time.Parse(time.DateOnly, w.Expires); w.Expires != "" && err != nil {
		r.failf(fields["expires"], "expires %q is not a date such as 2027-06-30", w.Expires)
	}
	return w
}

// Expired gives a line for each waiver that has lapsed.
func (p *Policy) Expired(today time.Time) (lines []string) {
	for _, w := range cmp.Or(p, none).waivers {
		if w.hasLapsed(today) {
			lines = append(lines, fmt.Sprintf("%s: the waiver of %s expired on %s; renew or remove it", w.place, w.rule, w.Expires))
		}
	}
	return lines
}

// Fingerprints returns those that the waivers name. Nothing tells which release made one.
func (p *Policy) Fingerprints() Stored { return cmp.Or(p, none).fingerprints }

// waiverFor returns the first waiver in force that covers f, or nil.
func (p *Policy) waiverFor(target finding.Target, f *finding.Finding, today time.Time) *finding.Waiver {
	for _, w := range p.waivers {
		if w.coversFinding(f) && w.coversTarget(target, originOf(target.Source)) && !w.hasLapsed(today) {
			return new(w.Waiver)
		}
	}
	return nil
}

// hasLapsed goes by the calendar of today's own time zone.
func (w *waiver) hasLapsed(today time.Time) bool {
	return w.Expires != "" && today.Format(time.DateOnly) > w.Expires
}

func (w *waiver) coversFinding(f *finding.Finding) bool {
	if f.Overflow { // it stands for findings anywhere
		return w.rule == f.Rule && w.fingerprint == "" && (w.path == "" || w.path == "**")
	}
	return w.rule == f.Rule && (w.fingerprint == "" || w.fingerprint == f.Fingerprint || w.fingerprint == f.Seal || slices.Contains(f.Former, w.fingerprint)) &&
		(w.path == "" || len(f.Evidence) > 0 && doublestar.MatchUnvalidated(w.path, f.Evidence[0].Path))
}

// coversTarget is also given the origin of the target's source.
func (w *waiver) coversTarget(t finding.Target, from origin) bool {
	if w.target == "" || doublestar.MatchUnvalidated(path.Clean(w.target), path.Clean(filepath.ToSlash(t.Source))) {
		return true
	}
	if w.origin.covers(from) {
		return true
	}
	// A waiver of one finding in a folder holds however the folder is named.
	if w.fingerprint != "" && filepath.IsAbs(w.target) != filepath.IsAbs(t.Source) && doublestar.MatchUnvalidated(absolute(w.target), absolute(t.Source)) {
		return true
	}
	// A target picks its own name, and could call itself "npm:trusted" or "./vendor/trusted".
	return !isSourcePattern(w.target) && t.Name != "" && doublestar.MatchUnvalidated(w.target, t.Name)
}

// absolute leaves a path as it is if the working folder is not known.
func absolute(name string) string {
	full, _ := filepath.Abs(name)
	return filepath.ToSlash(cmp.Or(full, name))
}

func isSourcePattern(pattern string) bool {
	first := strings.TrimLeft(pattern, "{")
	return strings.HasPrefix(first, ".") || strings.HasPrefix(first, "/") || text.ContainsAny(pattern, ":", ",.", ",/")
}
