package policy

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/text"
)

var contentsShape = text.Lazy(`^sha256:[0-9a-f]{64}$`)

// rejections reads the list, and the targets that it names. Those play no part in what is refused.
func (r *reader) rejections(n *yaml.Node) (all rules.Rejections, targets map[string]bool) {
	all, targets = rules.Rejections{}, map[string]bool{}
	for _, item := range r.list(n, "rejections") {
		fields := r.fields(item, "a rejection", "target", "contents", "integrity", "reason")
		r.require(item, "a rejection", fields, "contents", "reason")
		contents, reason := strings.ToLower(r.text(fields["contents"], "contents")), r.sentence(fields["reason"], "reason")
		targets[sourceKey(r.text(fields["target"], "target"))] = true
		if contents != "" && !contentsShape().MatchString(contents) {
			r.failf(fields["contents"], "contents %q is not sha256: and 64 hex digits; write the entry with vetgate reject", contents)
		}
		all[contents], all[r.text(fields["integrity"], "integrity")] = reason, reason
	}
	delete(all, "")
	return all, targets
}

// Rejections returns what the user has refused.
func (p *Policy) Rejections() rules.Rejections { return cmp.Or(p, none).rejections }
