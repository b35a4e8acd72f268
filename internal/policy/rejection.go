package policy

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/text"
)

var contentsShape = text.Lazy(`^sha256:[0-9a-f]{64}$`)

// A refusal is where some rejected files came from, and why they were rejected.
type refusal struct {
	origin
	reason string
}

// rejections reads the list. Its targets play no part in what is blocked.
func (r *reader) rejections(n *yaml.Node) (all rules.Rejections, refusals []refusal) {
	all = rules.Rejections{}
	for _, item := range r.list(n, "rejections") {
		fields := r.fields(item, "a rejection", "target", "contents", "integrity", "reason")
		r.require(item, "a rejection", fields, "contents", "reason")
		contents, reason := strings.ToLower(r.text(fields["contents"], "contents")), r.sentence(fields["reason"], "reason")
		if source := r.text(fields["target"], "target"); source != "" && source != "-" { // standard input is no place
			refusals = append(refusals, refusal{originOf(source), reason})
		}
		if contents != "" && !contentsShape().MatchString(contents) {
			r.failf(fields["contents"], "contents %q is not sha256: and 64 hex digits; write the entry with vetgate reject", contents)
		}
		all[contents], all[r.text(fields["integrity"], "integrity")] = reason, reason
	}
	delete(all, "")
	return all, refusals
}

// Rejections returns what the user has refused.
func (p *Policy) Rejections() rules.Rejections { return cmp.Or(p, none).rejections }

// RefusalsIn gives the latest reason for each place in a source from which files were rejected. The source itself is ".".
func (p *Policy) RefusalsIn(source string) map[string]string {
	if p == nil || p.refusals == nil || source == "" || source == "-" {
		return nil
	}
	reasons, whole := map[string]string{}, originOf(source)
	for _, r := range p.refusals {
		if within, found := whole.find(r.origin); found {
			reasons[within] = r.reason
		}
	}
	return reasons
}
