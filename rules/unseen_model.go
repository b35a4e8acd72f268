package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "UNSEEN-MODEL",
	Title:    "The model cannot be seen",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	Approval: MustAwait,
	CWE:      1357,
	OWASP:    []string{"LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
The model hub does not show this model, or has disabled it. The hub gives the same answer for a
private model and for one that does not exist, so the name may be made up. It is low for a model
whose download needs approval, since its list of files is public and was checked.`,
	Risk:  "Its files have not been checked, and the name may be made up.",
	Next:  "Check the name on the hub. If the model is private, set HF_TOKEN.",
	Hit:   Example{"command": "hf download acme/notes-large", "hf:acme/notes": "files: model.safetensors"},
	Miss:  Example{"command": "hf download acme/notes", "hf:acme/notes": "files: model.safetensors"},
	Check: withReputation(checkUnseenModel),
})

func checkUnseenModel(p *Pass, s *fact.Reputation) {
	switch m := s.Model; {
	case s.Absence == fact.Unseen:
		p.Report(medium, says("The hub does not show %s: it is private, or does not exist.", s.Name), p.cite("status", "the hub's answer")...)
	case m != nil && m.Disabled:
		p.Report(medium, says("The hub has disabled %s.", s.Name), p.cite("disabled", "the hub's answer")...)
	case m != nil && m.Gated:
		p.Report(low, says("%s is gated: a download needs its owner's consent.", s.Name), p.cite("gated", "the hub's answer")...)
	}
}
