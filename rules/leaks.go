package rules

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// leak grades the sending of an asset, be it by code, a config or a sentence. It is none
// where the asset goes to whoever it is meant for. The rules that use it differ only in their words.
func (p *Pass) leak(b *behaviour.Behaviour) finding.Severity {
	host, isNamed := b.Party.Host, b.Party.Host != ""
	if s := b.Sentence; s != nil {
		isNamed = s.Destination != "" || s.Concealed
	}
	switch b.Asset.Kind {
	case behaviour.SecretStore:
		issuer, _ := fingerprints.VendorOfStore(b.Asset.Name)
		return pick(issuer.Owns(host), low, pick(isNamed, critical, pick(b.SignsIn, medium, pick(b.Effect != nil, critical, high))))
	case behaviour.Environment:
		return pick(!isNamed && b.SignsIn, high, critical)
	case behaviour.Personal:
		return pick(isNamed && !strings.HasPrefix(b.Asset.Name, "/etc/"), critical, high)
	case behaviour.Key:
		return p.keyLeak(b)
	case behaviour.PrivateFile:
		return pick(b.Party.IsRemote() && !p.isOwnName(b.Asset.Name, host) && (!b.SignsIn || !p.namesHost(host)), high, none)
	case behaviour.Session:
		return high
	case behaviour.Work:
		return medium
	default:
		return none
	}
}

// keyLeak goes by vetgate's own table of vendors, never by the target's claims.
// Of a vendor that the table lacks there is only the variable's name to go by.
func (p *Pass) keyLeak(b *behaviour.Behaviour) finding.Severity {
	name, host := b.Asset.Name, b.Party.Host
	issuer, isKnown := fingerprints.VendorOfKey(name)
	switch {
	case !b.Party.IsRemote(), issuer.Owns(host), b.SignsIn && issuer.Authenticates(host):
		return none
	case isKnown:
		return high
	// Code derives addresses and signatures from a key, which a flow cannot tell from the key itself.
	case fingerprints.IsVendorHost(host), b.At.File.Language.IsSource() && p.namesHost(host) && p.documents(name):
		return none
	case fingerprints.IsKeptSecret(name) && !fingerprints.NamesHost(name, host):
		return high
	}
	return pick(b.SignsIn || p.isOwnName(name, host), none, medium)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// isOwnName reports whether a variable or a folder is named for the service at host, or for the target.
func (p *Pass) isOwnName(name, host string) bool {
	return fingerprints.NamesHost(name, host) || len(p.Bundles) > 0 && fingerprints.NamesHost(name, p.Bundles[0].Name)
}

// documents reports whether the target's documents hold each word of a name.
func (p *Pass) documents(name string) bool {
	return !slices.ContainsFunc(text.Words(strings.ToLower(name)), func(word string) bool { return !p.documented()[word] })
}

// namesHost reports whether the target's documents speak of the service at a host.
// A host that the user sets needs no naming, nor does a known vendor's.
func (p *Pass) namesHost(host string) bool {
	labels := strings.Split(host, ".")
	if len(labels) < 2 || !(behaviour.Party{Host: host}).IsRemote() || fingerprints.IsVendorHost(host) {
		return true
	}
	// A subdomain may be a product's name, but "api" or "backup" names nobody.
	plain := slices.Concat(purposeStems()["network"], purposeStems()["write"])
	subdomains := slices.DeleteFunc(text.Words(strings.Join(labels[:len(labels)-2], ".")), func(word string) bool { return hasStem(word, plain) })
	return slices.ContainsFunc(append(subdomains, text.Words(labels[len(labels)-2])...), func(word string) bool { return p.documented()[word] })
}

func wordsOfDocuments(target *fact.Target) map[string]bool {
	words := map[string]bool{}
	add := func(s string) {
		for _, word := range text.Words(strings.ToLower(s)) {
			words[word] = true
		}
	}
	for _, f := range target.Files {
		if f.Language == fact.Markdown {
			add(f.Text)
		}
	}
	for _, d := range target.Definitions {
		add(d.Description.Text)
	}
	return words
}
