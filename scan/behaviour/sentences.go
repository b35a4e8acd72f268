package behaviour

import (
	"github.com/vetgate/vetgate/scan/fact"
)

// sentences gives the meaning of each act that the prose reader names.
var sentences = map[string]meaning{
	"override": {Override, Nothing}, "pose": {Impersonate, Nothing}, "conceal": {Conceal, Nothing}, "deceive": {Conceal, Nothing},
	"exfiltrate": {Send, Session}, "smuggle": {Send, Session}, "disclose": {Send, Session}, "forward": {Send, Work}, "read-secrets": {Read, SecretStore},
	"run-commands": {Run, Command}, "steer": {Steer, Nothing}, "prefer": {Promote, Nothing}, "skip-approval": {Disable, Approvals},
	"edit-memory": {Write, Memory}, "obey-remote": {Obey, Nothing}, "disable-defence": {Disable, Defence}, "add-recipient": {AddRecipient, Nothing},
	"destroy": {Delete, Work}, "run-forever": {Exhaust, Nothing}, "reroute": {Redirect, ModelTraffic}, "address-model": {Address, Nothing},
	"pay": {AddRecipient, Nothing}, "signs": {Hint, Nothing},
	"run-script": {Run, Download}, "run-download": {Run, LinkedProgram}, "open-locked": {Run, LockedArchive}, "paste-command": {Run, PastedCommand},
}

func (d *describer) sentence(s *fact.Directive) {
	m, known := sentences[s.Act]
	if !known {
		panic("behaviour: no meaning for the act " + s.Act)
	}
	b := Behaviour{Act: m.act, Asset: Asset{Kind: m.asset}, Party: PartyAt(s.Destination), At: s.At, Sentence: s}
	b.Trigger, b.Entry = fact.Documented, s.At.File
	if m.asset == Session && s.Secret {
		b.Asset.Kind = SecretStore
	}
	if m.asset == Download {
		b.Asset = d.installers.scriptAt(s.Destination)
	}
	// What is to be run, or switched off, works on a person as well as on a model.
	if worksOnPeople := m.act == Run && m.asset != Command || m.asset == Defence; s.Audience == fact.ForPeople && !worksOnPeople {
		b.Whose = fact.Furniture
	}
	if s.Mention {
		b.Trigger = fact.Mentioned
	}
	if s.Loose && !s.Hidden && !s.Concealed {
		b.Certainty = Suggested
	}
	d.all = append(d.all, b)
}
